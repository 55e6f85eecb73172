"""One module per question kind, found by the kind's name.

A kind defines two frozen dataclasses, `Public` and `Key`, and two functions:

    practise(question: Question, public: Public, work: Work) -> Practice
    judge(question: Question, public: Public, key: Key, work: Work) -> Verdict

A kind that calls student code may also define `announce(public, key or None, work)`, to queue
the calls that it will make if all goes well.

`practise` never has the key, so what it says can be shown at once, in the kit or on Gradescope.
Code that needs inference lives in `inferred`, which stays out of the kit; `judge` imports it.
"""
