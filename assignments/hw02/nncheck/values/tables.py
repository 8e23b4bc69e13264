"""Recipes for pandas and datascience, which are imported only when one of their values crosses."""

import importlib
import re
import sys
from typing import Any

import numpy as np

from nncheck.values.recipes import MAX_ENTRIES, Recipe, require, zone_from, zone_parts

_MASKED = re.compile(r"U?Int\d\d?|Float\d\d|boolean")


def _pandas() -> Any:
    return importlib.import_module("pandas")


def _zone_parts(zone: Any) -> Any:
    """Before version 3, pandas used pytz's zones, and it tells them from others of the same name."""
    return zone_parts(zone), type(zone).__module__.partition(".")[0] == "pytz"


def _zone(parts: Any) -> Any:
    zone, is_of_pytz = parts
    return importlib.import_module("pytz").timezone(zone) if is_of_pytz else zone_from(zone)


def plain_table(value: Any) -> Any:
    """For an instance of a class that is derived from DataFrame or Series. Otherwise None."""
    pandas = sys.modules.get("pandas")
    kinds = (pandas.DataFrame, pandas.Series) if pandas else ()
    return next((k(value) for k in kinds if isinstance(value, k) and type(value) is not k), None)


def _column_parts(column: Any) -> tuple[Any, ...]:
    """Of a Series or an Index."""
    pd, dtype = _pandas(), column.dtype
    if isinstance(dtype, np.dtype):
        return "numpy", column.to_numpy()
    array = column.array
    if isinstance(dtype, pd.StringDtype):
        items = array.to_numpy(object, na_value=None).tolist()
        return "text", items, dtype.storage, dtype.na_value is pd.NA
    if isinstance(dtype, pd.CategoricalDtype):
        return "category", np.asarray(array.codes), array.categories, dtype.ordered
    if isinstance(dtype, pd.DatetimeTZDtype):
        return "zoned", array.tz_convert(None).to_numpy(), _zone_parts(dtype.tz)
    if isinstance(dtype, pd.PeriodDtype):
        return "period", array.asi8, array.freqstr
    if isinstance(dtype, pd.IntervalDtype):
        return "interval", array.left, array.right, array.closed
    require(_MASKED.fullmatch(dtype.name))
    return "masked", array.to_numpy(dtype.numpy_dtype, na_value=0), array.isna(), dtype.name


def _column(parts: tuple[Any, ...]) -> Any:
    pd = _pandas()
    match parts:
        case "numpy", np.ndarray(ndim=1) as values:
            return values
        case "text", list(items), "python" | "pyarrow" as storage, has_na:
            dtype = pd.StringDtype(storage) if has_na else pd.StringDtype(storage, np.nan)
            return pd.array(items, dtype)
        case "category", np.ndarray(ndim=1) as codes, pd.Index() as categories, ordered:
            return pd.Categorical.from_codes(codes, categories, ordered)
        case "zoned", np.ndarray(ndim=1) as times, zone:
            return pd.DatetimeIndex(times, tz="UTC").tz_convert(_zone(zone)).array
        case "period", np.ndarray(ndim=1) as ordinals, str(frequency):
            return pd.arrays.PeriodArray(ordinals, dtype=pd.PeriodDtype(frequency))
        case "interval", left, right, closed:
            return pd.arrays.IntervalArray.from_arrays(left, right, closed)
        case "masked", np.ndarray(ndim=1) as values, np.ndarray() as missing, str(name):
            require(_MASKED.fullmatch(name))
            array = pd.array(values, name)
            array[missing] = pd.NA
            return array
    raise ValueError


def _index(column: tuple[Any, ...], name: Any, frequency: str | None) -> Any:
    values = _column(column)
    index = _pandas().Index(values, dtype=values.dtype, name=name, tupleize_cols=False)
    if frequency:
        index.freq = frequency
    return index


def _series(column: tuple[Any, ...], index: Any = None, name: Any = None) -> Any:
    values = _column(column)
    require(index is None or len(index) == len(values))
    return _pandas().Series(values, index, values.dtype, name, copy=False)


def _frame(labels: Any, index: Any, *columns: tuple[Any, ...]) -> Any:
    pd = _pandas()
    # As a Series, a column of objects is not taken for text or times.
    arrays = [
        _series(c) if c[0] == "numpy" and c[1].dtype == object else _column(c) for c in columns
    ]
    require(all(len(each) == len(index) for each in arrays))
    frame = pd.DataFrame(dict(enumerate(arrays)), pd.RangeIndex(len(index)))
    frame.index, frame.columns = index, labels
    return frame


def _counting_index(numbers: range, name: Any) -> Any:
    return _pandas().RangeIndex.from_range(numbers, name)


def _timestamp(time: np.datetime64, zone: Any) -> Any:
    stamp = _pandas().Timestamp(time)
    return stamp if zone[0] is None else stamp.tz_localize("UTC").tz_convert(_zone(zone))


def _table_parts(table: Any) -> tuple[Any, ...]:
    # Its formats are objects, and show when it is printed.
    require(not table._formats)
    return tuple(zip(table.labels, table.columns, strict=True))


def _table(*columns: tuple[str, Any]) -> Any:
    table = importlib.import_module("datascience").Table()
    require(
        len(columns) * max((len(values) for _, values in columns), default=0) <= 8 * MAX_ENTRIES
    )
    for label, values in columns:
        table.append_column(label, values)
    return table


_INDEX = Recipe(
    lambda index: (
        _column_parts(index),
        index.name,
        index.freqstr if index.dtype.kind in "Mm" else None,
    ),
    _index,
)
RECIPES: dict[str, Recipe] = {
    **{
        f"pandas.{kind}Index": _INDEX
        for kind in ("", "Categorical", "Datetime", "Interval", "Period", "Timedelta")
    },
    "pandas.RangeIndex": Recipe(
        lambda index: (range(index.start, index.stop, index.step), index.name), _counting_index
    ),
    "pandas.MultiIndex": Recipe(
        lambda index: (list(index.levels), list(map(np.asarray, index.codes)), list(index.names)),
        lambda levels, codes, names: _pandas().MultiIndex(levels, codes, names=names),
    ),
    "pandas.Series": Recipe(lambda s: (_column_parts(s), s.index, s.name), _series),
    "pandas.DataFrame": Recipe(
        lambda frame: (frame.columns, frame.index, *(_column_parts(c) for _, c in frame.items())),
        _frame,
    ),
    "pandas.Timestamp": Recipe(lambda t: (t.to_datetime64(), _zone_parts(t.tz)), _timestamp),
    "pandas.Timedelta": Recipe(lambda t: [t.to_timedelta64()], lambda t: _pandas().Timedelta(t)),
    "pandas.Period": Recipe(
        lambda p: (p.ordinal, p.freqstr), lambda n, freq: _pandas().Period(ordinal=n, freq=freq)
    ),
    "pandas.Interval": Recipe(
        lambda i: (i.left, i.right, i.closed), lambda *parts: _pandas().Interval(*parts)
    ),
    "pandas.NaTType": Recipe(lambda _: (), lambda: _pandas().NaT),
    "pandas.NAType": Recipe(lambda _: (), lambda: _pandas().NA),
    "datascience.Table": Recipe(_table_parts, _table),
}
