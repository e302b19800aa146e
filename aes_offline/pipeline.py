"""Essays through every stage, in one process."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from aes_offline import alerts
from aes_offline.annotate.arguments import Argument, Tagger
from aes_offline.annotate.conventions import Conventions, Parsed
from aes_offline.annotate.markup import tags
from aes_offline.annotate.reader import Reader
from aes_offline.annotate.tokens import Floats
from aes_offline.erater.discourse import annotated
from aes_offline.erater.vocabulary import argument_words
from aes_offline.errors import InputError
from aes_offline.flags import flag
from aes_offline.intake.text import clean
from aes_offline.layout import Layout
from aes_offline.records import Assessment, Essay, Mistake
from aes_offline.runtime.session import Runtime
from aes_offline.scoring import features
from aes_offline.scoring.analysis import Analysis
from aes_offline.scoring.scorer import Impression, Scorer
from aes_offline.screening.screen import screen
from aes_offline.screening.shape import as_scored, is_story
from aes_offline.screening.words import Usage, bare


@dataclass
class _Draft:
    """An essay between the stages."""

    analysis: Analysis
    parsed: Sequence[Parsed] = ()
    layout: Layout | None = None
    """What the tagger and scorer read, if it is to be scored."""
    corrector_state: Floats = field(init=False)

    def add_mistakes(self, mistakes: Sequence[Mistake], state: Floats) -> None:
        record = self.analysis.record
        # The corrector saw a gap where unscored text stands, and may not write over that text.
        clear = (m for m in mistakes if not any(u.start < m.end and m.start < u.end for u in record.unscored))
        self.analysis = replace(self.analysis, record=replace(record, mistakes=tuple(clear)))
        self.corrector_state = state


class Pipeline:
    """With `neural` off it stops after e-rater's features, which is all that fitting e-rater needs."""

    def __init__(
        self, runtime: Runtime, model: str, phrases: str, fewest_words: int, neural: bool = True
    ) -> None:
        self.model, self._fewest_words, self._neural = model, fewest_words, neural
        self._alerts = alerts.compile_phrases(phrases)
        self.usage = Usage(runtime.pack)
        self.reader = Reader(runtime)
        self.tagger = Tagger(runtime, self.reader)
        self.conventions = Conventions(runtime)
        self.scorer = Scorer(runtime, self.reader)

    def __call__(self, essays: Sequence[Essay]) -> list[Analysis]:
        """Each network takes all the essays at once. No essay's result depends on the others."""
        drafts = list(map(self._begin, essays))
        if self._neural:
            marked = [draft for draft in drafts if draft.parsed]
            for draft, found in zip(marked, self.conventions([d.parsed for d in marked]), strict=True):
                draft.add_mistakes(*found)
            scored = [draft for draft in drafts if draft.layout]
            readings = [self.reader.read(draft.layout) for draft in scored if draft.layout]
            arguments = self.tagger.many(readings)
            marks = [
                tags(a.elements, d.analysis.record.mistakes) for a, d in zip(arguments, scored, strict=True)
            ]
            impressions = self.scorer.many(readings, marks)
            for draft, reading, argument, impression in zip(
                scored, readings, arguments, impressions, strict=True
            ):
                draft.analysis = self._with_networks(draft, reading.layout, argument, impression)
        return [draft.analysis for draft in drafts]

    def discourse(self, record: Assessment) -> str:
        """The scored text with APA's labels."""
        parsed = self.conventions.parse(Layout.of(record.scored_text))
        return annotated([source.doc for source in parsed], features.cues_of(parsed))

    def _begin(self, essay: Essay) -> _Draft:
        record = Assessment(
            essay.id, essay.source, "failed", model=self.model, kept=essay.kept, student=essay.student
        )
        try:
            if essay.error:
                raise InputError(essay.error)
            return self._screen_and_parse(replace(record, status="withheld", text=clean(essay.text)), essay)
        except InputError as error:
            return _Draft(Analysis(replace(record, error=str(error))))

    def _screen_and_parse(self, record: Assessment, essay: Essay) -> _Draft:
        found = screen(record.text, essay, self.conventions.lexicon, self.usage)
        layout, withheld = found.layout, found.withheld
        if not withheld and len(layout.words) < self._fewest_words:
            withheld = flag("too_short", self._fewest_words)
        alert = alerts.first_match(self._alerts, f"{found.whole_text}. {essay.hidden}")
        flags = [*([flag("alert", alert)] if alert else []), *filter(None, [withheld]), *found.flags]
        record = replace(record, flags=tuple(flags), unscored=tuple(found.unscored))
        if not found.has_sentences:
            return _Draft(Analysis(record))

        parsed = self.conventions.parse(layout)
        if withheld:
            return _Draft(Analysis(record), parsed)
        codes = {each.code for each in flags}
        if "not_argument" not in codes and is_story([source.doc for source in parsed]):
            record = replace(record, flags=(*flags, flag("not_argument")))
        flat = "line_by_line" in codes
        cues = features.cues_of(parsed, as_one_paragraph=flat)
        analysis = Analysis(
            replace(record, status="scored"),
            len(layout.words),
            features.erater_features(parsed, cues),
            argument_words([source.doc for source in parsed], cues, self.conventions.lexicon),
        )
        return _Draft(analysis, parsed, as_scored(layout, as_one_paragraph=flat))

    def _with_networks(
        self, draft: _Draft, layout: Layout, argument: Argument, impression: Impression
    ) -> Analysis:
        analysis, corrector_state = draft.analysis, draft.corrector_state
        mistakes = analysis.record.mistakes
        words = [*map(bare, layout.words)]
        neural = {
            "scorer": impression.estimate,
            "tagger": argument.estimate,
            "from_length": impression.from_length,
            "doubt": float(corrector_state[-1]),
            "fluency": float(np.exp(self.usage.fluency([*words, ""]).mean())),
            **features.annotation_features(layout, argument.elements, mistakes),
            **features.mistake_rates(mistakes, len(words)),
        }
        return replace(
            analysis,
            record=replace(analysis.record, elements=argument.elements),
            neural=neural,
            states=(impression.state, argument.state, corrector_state[:-1]),
        )
