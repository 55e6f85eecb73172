"""Networks as students write them, beyond the documented format. Only `read_leniently` uses it.

Every line ends up as part of the network, as a remark that cannot change it, or as a fault.

| Module | Job |
|---|---|
| `markup` | Removes LaTeX and Markdown |
| `words` | Says which variable or state a word stands for |
| `labels` | Reads the labels that start a row or make up a header |
| `structure`, `statements` | Read arrows, lists of parents, headings and `P(...)` lines |
| `sentences` | Says which variables a sentence is about |
| `cases`, `conditions` | Read a sentence that gives a table, and its conditions |
| `declared` | Finds the file's variables, and the short names that it defines |
| `sections`, `parents` | Give each line to its variable, and each variable its parents |
| `headers`, `phrases`, `split`, `binding`, `cells` | Read the parts of a table's lines |
| `rows`, `entries` | Reads the lines of one table as entries |
| `filling` | Puts the entries into the table |
| `remarks` | Decides whether a line that is left over could matter |
| `reading` | Runs these steps |
"""
