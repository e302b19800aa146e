"""What the UI says at length: about the model, the rubric and the keys."""

ABOUT = (
    "The model knows persuasive essays of 150 to 1,600 words by students in grades 6 to 12, "
    "and scores them from "
    "1 to 6. For other writing, fit a model or ask for feedback only. You have the last word on every score."
)

RUBRIC = """\
6  Outstanding. An insightful position, backed by well-chosen evidence. Ideas follow one another \
smoothly, in exact and varied language with almost no mistakes.

5  Strong. A clear position, well developed with fitting reasons and examples. Well organised, with \
varied sentences and few mistakes.

4  Adequate. A position with enough reasons and examples. Mostly organised. The language does its job, \
with some mistakes.

3  Developing. A position, but thin or uneven support. The order or focus slips. Plain or repeated \
wording, and mistakes that add up.

2  Weak. A vague position, with little or unfitting support. Hard to follow. Mistakes sometimes hide the \
meaning.

1  Very weak. No workable position, or next to no support. Disordered. Mistakes often hide the meaning.

Where a prompt has source texts, the evidence should come from them."""

HELP = """\
THE CLASS
  Enter  open the essay          /  search            s  sort (or click a heading)
  n      needs a look            f  filter            o  overview of the class
  a      accept the machine's scores for the essays with no flag
  b      rate a random sample blind                   u  undo
  r      reports and gradebook   x  stop scoring      Esc  back to the start

AN ESSAY
  1-6    give the score and move on (for letter grades, the capital letter)
  Enter  type a score and traits     w  write a comment     x  condition code
  Left, Right  previous and next essay                u  undo
  n, p   next and previous mistake   d  dismiss the mark, or bring it back
  l      switch layers               c  corrected text
  i      reasons, traits and flags   r  rubric and prompt   Esc  back to the class

EVERYWHERE
  Ctrl+P  commands and themes        ?  this page           q  quit

An element reads \u00abClaim: \u2026\u00bb. A mistake reads teh[\u2192the], [+,] or very[remove].
Each rating is saved as you make it. Your score is final, and the machine's stays beside it."""
