"""Other people's published accuracy on CLEVR, in percent. None of it was measured here."""

from neuro_sym_vqa.toolkit.datasets import PublishedResults

_BY_TYPE = {
    # overall, count, exist, compare numbers, query attribute, compare attribute
    "LSTM, question only": (46.8, 41.7, 61.1, 69.8, 36.8, 51.8),
    "People": (92.6, 86.7, 96.6, 86.5, 95.0, 96.0),
    "Desta et al., true scenes": (94.5, 93.6, 94.7, 93.3, 95.2, 94.4),
    "Relation Network, pixels": (95.5, 90.1, 97.8, 93.6, 97.9, 97.1),
    "NS-VQA": (99.8, 99.7, 99.9, 99.9, 99.8, 99.8),
}
PUBLISHED = PublishedResults(
    _BY_TYPE,
    "They are for the whole of CLEVR. "
    "Desta et al. is from arXiv:1801.09718, NS-VQA as tabled by the OCCAM project, "
    "and the rest as tabled in FiLM, arXiv:1709.07871.",
)
