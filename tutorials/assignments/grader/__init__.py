"""The instructor's side of the assignments: marking, reports and packing.

In the order that a submission meets them:

- ``cli`` reads the command, and ``course`` knows where each assignment's files are.
- ``submissions`` finds each student's file.
- ``runner`` starts a ``worker`` process, which runs the checks within ``limits``.
- ``flags`` reads the file for calls to a library's version.
- ``reports`` writes the ``marks`` as feedback, a gradebook and Gradescope's JSON.
- ``packing`` makes the two zips, and ``gradescope`` marks one upload.
"""
