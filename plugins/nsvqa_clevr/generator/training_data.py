"""Generating and encoding a training set, in shards that can be made in parallel."""

import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from random import Random

from joblib import cpu_count

from neuro_sym_vqa import NsvqaError, Question, Vocabulary, read_questions
from neuro_sym_vqa.toolkit.datasets import load_templates, questions_by_scene
from neuro_sym_vqa.toolkit.files import log, progress, run_in_parallel
from neuro_sym_vqa.toolkit.models import Codebook, DataConfig, EncodedData, concatenate_encoded
from neuro_sym_vqa.toolkit.programs import with_programs
from nsvqa_clevr.generator.relabelled_questions import relabel_questions
from nsvqa_clevr.generator.scenes import generate_scenes

# This much of people's questions is hidden, so that the network learns to read past a word that it does not know.
_HIDDEN_WORD_FRACTION = 0.05


def generate_training_data(
    config: DataConfig, codebook: Codebook, limit: int | None
) -> tuple[EncodedData, EncodedData]:
    """Return a generated training set and validation set. The training set's words are added to `codebook`.

    With a `limit`, only as many scenes are made as that many questions need.
    """
    vocabulary = codebook.vocabulary
    if vocabulary.names:
        raise NsvqaError("Scenes can be made up only of CLEVR's kind of object. Pass --data, with pictures and boxes.")
    human_questions = _read_parsable_questions(Path(config.reask), vocabulary) if config.reask else []
    per_scene = config.per_scene + (config.reask_per_scene if human_questions else 0)
    count = min(config.scenes, math.ceil(limit / per_scene)) if limit else config.scenes
    log.info("No --data: generating %s questions to train on.", f"{count * per_scene:,}")
    shards = min(config.shards, count)
    # Each job is a split, a shard's number, its number of scenes, and the number of questions for each scene.
    jobs = [("train", shard, len(range(shard, count, shards)), config.per_scene) for shard in range(shards)]
    jobs.append(("aside", 0, min(count, config.held_out_scenes), 10))
    calls = [partial(_generate_shard, config, vocabulary, human_questions, *job) for job in jobs]
    *train, (held_out_codebook, held_out) = run_in_parallel(calls, min(shards, cpu_count()))
    parts = [codebook.adopt(shard_codebook, part, learn=True) for shard_codebook, part in train]
    return concatenate_encoded(parts), codebook.adopt(held_out_codebook, held_out)


def _read_parsable_questions(file: Path, vocabulary: Vocabulary) -> list[Question]:
    """Return the questions in `file` that have a program, or that the parser can give one."""
    questions = read_questions(file, vocabulary)
    understood = [question for question in with_programs(questions, vocabulary) if question.program]
    if not understood:
        raise NsvqaError(f"The rules understand no question in {file}, so data.reask has nothing to ask.")
    log.info("Asking %s of the %s questions in %s again.", f"{len(understood):,}", f"{len(questions):,}", file)
    return understood


def _generate_shard(
    config: DataConfig,
    vocabulary: Vocabulary,
    human_questions: Sequence[Question],
    split: str,
    number: int,
    count: int,
    per_scene: int,
) -> tuple[Codebook, EncodedData]:
    """Generate `count` scenes with their questions, and return them encoded with a codebook of their own."""
    codebook = Codebook(vocabulary, config.merge_synonyms)
    seed = config.seed + (number << 32)
    templates = load_templates(config.templates, vocabulary)
    scenes = list(generate_scenes(count, split=split, seed=seed, vocabulary=vocabulary))
    scenes_with_bar = progress(scenes, "Generating questions", unit=" scenes")
    groups = questions_by_scene(scenes_with_bar, per_scene, templates, seed, vocabulary, config.idle_relations)
    encoded = codebook.encode(groups, learn=True)
    if not human_questions:
        return codebook, encoded
    rng = Random(f"{seed} {split}")
    wanted = math.ceil(config.reask_per_scene * per_scene / config.per_scene)
    relabelled = ((scene, relabel_questions(scene, human_questions, wanted, rng)) for scene in scenes)
    encoded_human = codebook.encode(relabelled, learn=True)
    if split == "train":
        codebook.hide_words(encoded_human, _HIDDEN_WORD_FRACTION, rng.getrandbits(64))
    return codebook, concatenate_encoded([encoded, encoded_human])
