from .certificate import certify as certify
from .checking import check as check
from .checking import compare as compare
