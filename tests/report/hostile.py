"""Words that would act, if anything failed to keep them as text."""

HOSTILE = [
    "<script>",
    "</script>",
    '"&',
    "$x$",
    "=1+1",
    "<!--",
    "<img/src=x>",
    "{{7*7}}",
    "$\\bad{$",
]
