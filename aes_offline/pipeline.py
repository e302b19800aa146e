"""One essay through every stage, in one process."""

from dataclasses import replace

from aes_offline.annotate.arguments import Tagger
from aes_offline.annotate.conventions import Conventions
from aes_offline.annotate.markup import tags
from aes_offline.annotate.reader import Reader
from aes_offline.errors import InputError
from aes_offline.intake.text import clean
from aes_offline.layout import Layout
from aes_offline.records import Assessment, Essay
from aes_offline.runtime.session import Runtime
from aes_offline.scoring import flags
from aes_offline.scoring.blend import Blend
from aes_offline.scoring.features import annotation_features, erater_features
from aes_offline.scoring.scorer import Scorer


class Pipeline:
    def __init__(self, runtime: Runtime, model: str) -> None:
        self.model = model
        self.reader = Reader(runtime.pack)
        self.tagger = Tagger(runtime, self.reader)
        self.conventions = Conventions(runtime)
        self.scorer = Scorer(runtime, self.reader)
        self.blend = Blend(**runtime.pack.settings("scorer/blend.json"))

    def __call__(self, essay: Essay) -> Assessment:
        record = Assessment(
            essay.id, essay.source, "failed", model=self.model, error=essay.error, kept=essay.kept
        )
        try:
            return record if essay.error else self._assess(replace(record, text=clean(essay.text)))
        except InputError as error:
            return replace(record, error=str(error))

    def _assess(self, record: Assessment) -> Assessment:
        layout = Layout.of(record.text)
        if reason := flags.unreadable(layout, self.conventions.lexicon):
            return replace(record, status="withheld", flags=(reason,))
        parsed = self.conventions.parse(layout)
        mistakes = self.conventions.mistakes(parsed)
        if reason := flags.too_short(layout):
            return replace(record, status="withheld", mistakes=mistakes, flags=(reason,))
        reading = self.reader.read(layout)
        argument = self.tagger(reading)
        estimate = self.scorer(reading, tags(argument.elements, mistakes))
        features = erater_features(parsed) | annotation_features(layout, argument.elements, mistakes)
        verdict = self.blend({"scorer": estimate, "tagger": argument.estimate} | features)
        return replace(
            record,
            status="scored",
            score=verdict.score,
            estimate=verdict.estimate,
            confidence=verdict.confidence,
            elements=argument.elements,
            mistakes=mistakes,
            flags=flags.cautions(layout, verdict, self.blend),
        )
