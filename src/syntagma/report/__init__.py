"""Showing a grammar: in a terminal, a notebook, a page, a figure or a spreadsheet.

``analysed``, ``classes``, ``grammar``, ``comparison``, ``maps`` and ``diagram`` work out what there
is to see, as plain data. ``terminal``, ``notebook``, ``pages`` and ``figures`` each draw that data
in one medium.
"""
