import Sorting.Basic
import Sorting.Examples
