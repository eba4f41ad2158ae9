"""Labelling pictures by correcting a detector's scenes: the corrections, their storage, and their export.

A detector's scene of a picture is a *draft*. Each thing that a person says about the picture is a *statement*. The
scene that they see is the draft with the statements applied, and marking it done makes that the true scene. The
package `web` is the user interface. Start with `statements`, and then `corrections`.

- `statements`: the kinds of statement, and their keys and values.
- `edits`: turns an edit, such as deleting an object, into statements.
- `corrections`, `scene_updates`: apply statements to a draft.
- `anchors`: finds a corrected object again in another detector's draft.
- `scene_labels`: crowds, and attributes of the whole picture.
- `true_answers`: answers that people confirmed, and whether a scene contradicts them.
- `project`, `storage_errors`: the SQLite database that stores it all, and its errors.
- `history`: storing a change, with undo, redo and conflicts between people.
- `vocabularies`, `finished_pictures`: the vocabulary that a project's pictures have in common.
- `export`: writes the finished pictures as a data set.
"""
