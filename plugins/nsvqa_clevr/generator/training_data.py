"""Generating and encoding a training set, in shards that can be made side by side."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from random import Random

from joblib import cpu_count

from neuro_sym_vqa import NsvqaError, Question, Vocabulary, read_questions
from neuro_sym_vqa.toolkit.datasets import named_templates, questions_by_scene
from neuro_sym_vqa.toolkit.files import log, progress, side_by_side
from neuro_sym_vqa.toolkit.models import Codebook, DataConfig, Encoded, joined
from neuro_sym_vqa.toolkit.programs import with_programs
from nsvqa_clevr.generator.relabelled_questions import relabelled
from nsvqa_clevr.generator.scenes import generate_scenes

# Of the words in people's questions, so that the network learns to read past one that it does not know.
_HIDDEN_WORDS = 0.05


def generate(config: DataConfig, codebook: Codebook, limit: int | None) -> tuple[Encoded, Encoded]:
    """The training set and the one to validate on. Their words join `codebook`."""
    vocabulary = codebook.vocabulary
    if vocabulary.names:
        raise NsvqaError("Scenes can be made up only of CLEVR's kind of object. Pass --data, with pictures and boxes.")
    written = _understood(Path(config.reask), vocabulary) if config.reask else []
    per_scene = config.per_scene + (config.reask_per_scene if written else 0)
    count = min(config.scenes, -(-limit // per_scene)) if limit else config.scenes
    log.info("No --data: generating %s questions to train on.", f"{count * per_scene:,}")
    shards = min(config.shards, count)
    jobs = [("train", k, len(range(k, count, shards)), config.per_scene) for k in range(shards)]
    jobs.append(("aside", 0, min(count, config.held_out_scenes), 10))
    calls = [partial(_shard, config, vocabulary, written, *job) for job in jobs]
    *train, (aside_words, aside) = side_by_side(calls, min(shards, cpu_count()))
    parts = [codebook.adopt(own, part, learn=True) for own, part in train]
    return joined(parts), codebook.adopt(aside_words, aside)


def _understood(file: Path, vocabulary: Vocabulary) -> list[Question]:
    questions = read_questions(file, vocabulary)
    understood = [question for question in with_programs(questions, vocabulary) if question.program]
    if not understood:
        raise NsvqaError(f"The rules understand no question in {file}, so data.reask has nothing to ask.")
    log.info("Asking %s of the %s questions in %s again.", f"{len(understood):,}", f"{len(questions):,}", file)
    return understood


def _shard(
    config: DataConfig,
    vocabulary: Vocabulary,
    written: Sequence[Question],
    split: str,
    number: int,
    count: int,
    per_scene: int,
) -> tuple[Codebook, Encoded]:
    codebook, seed = Codebook(vocabulary, config.merge_synonyms), config.seed + (number << 32)
    templates = named_templates(config.templates, vocabulary)
    scenes = list(generate_scenes(count, split=split, seed=seed, vocabulary=vocabulary))
    shown = progress(scenes, "Generating questions", unit=" scenes")
    groups = questions_by_scene(shown, per_scene, templates, seed, vocabulary, config.idle_relations)
    encoded = codebook.encode(groups, learn=True)
    if not written:
        return codebook, encoded
    rng, wanted = Random(f"{seed} {split}"), -(-config.reask_per_scene * per_scene // config.per_scene)
    people = codebook.encode(((scene, relabelled(scene, written, wanted, rng)) for scene in scenes), learn=True)
    if split == "train":
        codebook.hide_words(people, _HIDDEN_WORDS, rng.getrandbits(64))
    return codebook, joined([encoded, people])
