"""`nsvqa evaluate`: score one detector and one reasoner on a data set."""

from neuro_sym_vqa.cli import options
from neuro_sym_vqa.cli.compare import show_comparison
from neuro_sym_vqa.cli.terminal import say, show_json
from neuro_sym_vqa.defaults import PARSER, RULES
from neuro_sym_vqa.evaluation.compare import evaluate as score
from neuro_sym_vqa.evaluation.comparison import Comparison
from neuro_sym_vqa.pipeline import default_detector


def evaluate(
    data: options.Data = None,
    split: options.Split = None,
    questions: options.Questions = None,
    detector: options.DetectorByData = None,
    reasoner: options.ReasonerName = RULES,
    parser: options.ParserName = PARSER,
    vocabulary: options.VocabularyFile = None,
    limit: options.Limit = None,
    seed: options.Seed = 0,
    device: options.Device = "auto",
    json: options.Json = False,
) -> None:
    """Score one detector and one reasoner on a data set's questions.

    With --detector gt and --reasoner rules, it also lists the stored answers and programs that disagree with
    their scenes.
    """
    dataset = options.open_data(data, split, questions, vocabulary)
    result = score(
        dataset, detector or default_detector(dataset), reasoner, limit=limit, seed=seed, device=device, parser=parser
    )
    if json:
        show_json(result.to_dict())
        return
    show_comparison(Comparison([result], seed))
    if result.disagreements is not None:
        say(f"Questions whose stored answer or program disagrees with the scene: {len(result.disagreements):,}")
    for entry in result.disagreements or ():
        say(f"  {entry['question_index']} ({entry['image']}) {entry['question']}")
        by_program = f"; its program gives: {entry['from_program']}" if entry["from_program"] else ""
        say(f"    stored: {entry['stored_answer']}; its text gives: {entry['from_text']}{by_program}")
