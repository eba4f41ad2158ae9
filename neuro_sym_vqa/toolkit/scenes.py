"""Public helpers for a detector plugin: objects, boxes, relations and pictures."""

from neuro_sym_vqa.collection.files import pictures_under
from neuro_sym_vqa.evaluation.object_matches import Matching
from neuro_sym_vqa.limits import MAX_OBJECTS
from neuro_sym_vqa.presentation.views import picture_data_url
from neuro_sym_vqa.scene.detections import MIN_KEPT_SCORE
from neuro_sym_vqa.scene.geometry import Viewpoint, boxes_of, overlaps
from neuro_sym_vqa.scene.graph import CLEVR_IMAGE_SIZE, is_too_crowded
from neuro_sym_vqa.scene.objects import ATTRIBUTES, NAME
from neuro_sym_vqa.scene.pictures import (
    PICTURE_SUFFIXES,
    Frame,
    UnreadablePicture,
    picture_name,
    pictures_in,
    read_frame,
    save_picture,
)
from neuro_sym_vqa.scene.relations import (
    CLEVR_MARGIN,
    DIRECTION_GAP,
    DIRECTIONS,
    FRONT,
    RELATIONS,
    RIGHT,
    Point,
    on_ground,
    relate,
)
from neuro_sym_vqa.scene.vocabulary import OTHER_NAMES, Category
from neuro_sym_vqa.scene.vocabulary_file import vocabulary_from_dict
