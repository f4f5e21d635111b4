from annotation.models.campaigns import *
from annotation.models.drafts import *
from annotation.models.judgements import *
from annotation.models.judges import *
from annotation.models.rubrics import *
from annotation.models.sheets import *
