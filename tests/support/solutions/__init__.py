"""Solutions in the styles that students write, right and wrong. All are model-written.

The right ones are the files in the folders here. A wrong one is a right one with some text
replaced, and is model-labelled with the mistake that it makes.
"""
