# The names that docs/reference/python.md shows, by section. Later releases must keep all of them working.
# Each name is followed by the methods, properties and fields that are shown with it. "(Result)" is a class that users
# only receive, so it is given with its module and is not imported by them.
Answering:
  neuro_sym_vqa:
    ask:
    Pipeline: ask detect detect_all predict
    Question:
    Answer:
    NsvqaError:
Programs:
  neuro_sym_vqa:
    Parser: parse try_parse
    NotUnderstood:
    Program: read
    Step:
    execute:
Scenes and words:
  neuro_sym_vqa:
    SceneGraph: from_objects as_shown evident without_faint_objects related
    SceneObject: values
    Box:
    scene_from_boxes:
    locate:
    open_picture:
    draw_scene:
    Vocabulary: covering with_partial_labels
    CLEVR:
    read_vocabulary:
Checking and searching:
  neuro_sym_vqa:
    Rules: check
    Collection: find ask update export
  neuro_sym_vqa.checking.rules:
    (Verdict): probability objects failed reason
Data:
  neuro_sym_vqa:
    Dataset: sample scenes questions images image_of
    read_scenes:
    write_scenes:
    read_questions:
    write_questions:
    export_coco:
    generate_scenes:
    render_images:
    generate_questions:
    read_templates:
Scoring and training:
  neuro_sym_vqa:
    evaluate:
    compare:
    write_report:
    train:
  neuro_sym_vqa.evaluation.results:
    (Result): accuracy questions by_type cause_counts to_dict to_frame
  neuro_sym_vqa.evaluation.comparison:
    (Comparison): difference to_dict to_frame
Plugins:
  neuro_sym_vqa:
    hookimpl:
    FormatPlugin:
    Folder: questions score kinds_of measures
    DetectorPlugin:
    Detector: detect
    ParserPlugin:
    ReasonerPlugin:
    Reasoner: answer
    CommandPlugin:
    neural_plugin:
    lazy:
    LoadOptions:
    TrainingJob:
    Registry:
  neuro_sym_vqa.testing:
    check_detector:
    check_reasoner:
# Of these, the page gives only the first line of each docstring.
Building blocks for plugins:
  neuro_sym_vqa.nn: Batch Codebook ObjectFeatures Positions Network LastStateReader PhraseReader decoder Section
    Positive Rate Share Run LOG Muon
  neuro_sym_vqa.toolkit.scenes: boxes_of overlaps Matching picture_name Frame read_frame MAX_OBJECTS is_too_crowded
  neuro_sym_vqa.toolkit.english: plain_words as_words noun_of nouns_for attributes_of
  neuro_sym_vqa.toolkit.programs: interpreter repaired stored_answer
  neuro_sym_vqa.toolkit.datasets: ByImage picture_key read_records Columns
  neuro_sym_vqa.toolkit.files: read_json as_json read_text read_yaml split_spec find_config shipped_config digest recall
    remember log progress located
  neuro_sym_vqa.toolkit.models: Checkpoint apply_overrides pretrained_file load_pretrained revision_of SAFELY
    has_photo_extra choose_device has_bfloat16 rank world_size broadcast
  neuro_sym_vqa.toolkit.commands: note show_table Table
