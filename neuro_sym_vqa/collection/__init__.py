"""Search and question answering over a folder of pictures, through an index of their scenes in Parquet files.

Start with `collection`, which has the public class `Collection`.

Building the index:

- `index_updater`: the steps of an update, from listing the files to the scenes that queries run on.
- `indexer`: chooses the pictures that need detecting, and stores their scenes.
- `picture_reader`, `ray_pool`: run the detector on batches of pictures, locally or on a Ray cluster.
- `files`, `file_stamps`, `picture_table`: find the pictures, and notice which are new, changed or gone.

Storing it:

- `store`, `part`: the index's folder, and each of the parts into which its scenes are divided.
- `rows`, `tables`: the Parquet layouts of whole scenes and of the fact tables that are derived from them.
- `locations`: where indexes are kept by default.

Querying it:

- `query_text`: parses a query or a question.
- `query_runner`: runs the program on every scene, and ranks the pictures.
- `batch_query`, `stored_table`, `batch`: evaluate it on many scenes at once, from the fact tables alone.
- `embedding_search`: the fallback for words that no object can have, such as "sunset".
- `export`: writes the pictures that were found as a data set.

Without an index, `scene_source` and `video` stream the scenes of a picture, a folder or a video.
"""
