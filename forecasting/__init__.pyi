# The public names. Editors and type checkers read this file, and so does __init__.py.

from .core.errors import InputError as InputError
from .evaluation.backtest import backtest as backtest
from .evaluation.holdout import compare as compare
from .models import Advisor as Advisor
from .models import AutoSarima as AutoSarima
from .models import Combination as Combination
from .models import Ets as Ets
from .models import MovingAverage as MovingAverage
from .models import Naive as Naive
from .models import NeuralNetwork as NeuralNetwork
from .models import Sarima as Sarima
from .models import SarimaAverage as SarimaAverage
from .models import SeasonalNaive as SeasonalNaive
from .models import Structural as Structural
from .models import Theta as Theta
from .planning.driver_effect import driver_effect as driver_effect
from .planning.event_effect import event_effect as event_effect
from .reading import read as read
from .saving.series import saved_series as saved_series
from .series import Series as Series
from .series.status import Status as Status
from .series.totals import total as total
from .series.units import Unit as Unit
