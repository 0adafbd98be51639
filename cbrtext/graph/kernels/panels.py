"""Small dense products, and sums of differences, that stay in registers.

The commonest terms of a corpus cause most of its multiply-adds, and are cheaper as dense columns than as postings.
BLAS cannot serve: it pays off only on blocks too large for the cache in which the postings are then added, and it has
no differences.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import config, types
from numba.core import cgutils, codegen
from numba.extending import intrinsic

from cbrtext.graph.kernels.lanes import in_every_lane

__all__ = ["PANEL_ROWS", "PANEL_WIDTH", "add_differences", "add_squares", "multiply_panel"]

PANEL_ROWS = 4
# The sums take half of the vector registers: 16 of AVX-512's 32, or 8 of AVX2's 16.
PANEL_WIDTH = 32 if "+avx512f" in (config.CPU_FEATURES or codegen.get_host_cpu_features()) else 8


_VECTOR = ir.VectorType(ir.DoubleType(), PANEL_WIDTH)


def _panel_kernel(term_of: Callable[[Any, Any, Any, Any], Any]) -> Any:
    """Make ``f(left, panel, caps, out)``, which fills ``out[:PANEL_ROWS, :PANEL_WIDTH]``.

    Each cell is the sum, in order of ``t``, of ``term_of(left[row, t], panel[t, column], caps[0, t])``.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        arrays = [context.make_array(t)(context, builder, a) for t, a in zip(signature.args, arguments, strict=True)]
        zeros, index = _VECTOR(None), cgutils.intp_t

        def address(array: int, row: Any, column: Any) -> Any:
            return cgutils.get_item_pointer(context, builder, signature.args[array], arrays[array], (row, column))

        def whole_row(array: int, row: Any) -> Any:
            return builder.bitcast(address(array, row, index(0)), _VECTOR.as_pointer())

        def repeated(array: int, row: int, column: Any) -> Any:
            return in_every_lane(builder, builder.load(address(array, index(row), column)), PANEL_WIDTH)

        sums = [cgutils.alloca_once_value(builder, zeros) for _ in range(PANEL_ROWS)]
        with cgutils.for_range(builder, builder.extract_value(arrays[1].shape, 0)) as loop:
            values, cap = builder.load(whole_row(1, loop.index), align=8), repeated(2, 0, loop.index)
            for row, total in enumerate(sums):
                term = term_of(builder, repeated(0, row, loop.index), values, cap)
                builder.store(builder.fadd(builder.load(total), term, flags=["contract"]), total)
        for row, total in enumerate(sums):
            builder.store(builder.load(total), whole_row(3, index(row)), align=8)
        return context.get_dummy_value()

    return intrinsic(lambda _, left, panel, caps, out: (types.void(left, panel, caps, out), generate))


def _product(builder: Any, left: Any, right: Any, _cap: Any) -> Any:
    return builder.fmul(left, right, flags=["contract"])


def _difference(builder: Any, left: Any, right: Any, cap: Any) -> Any:
    absolute = cgutils.get_or_insert_function(
        builder.module, ir.FunctionType(_VECTOR, [_VECTOR]), f"llvm.fabs.v{PANEL_WIDTH}f64"
    )
    difference = builder.call(absolute, [builder.fsub(left, right)])
    return builder.select(builder.fcmp_ordered("<", difference, cap), difference, cap)


def _square(builder: Any, left: Any, right: Any, cap: Any) -> Any:
    difference = _difference(builder, left, right, cap)
    return _product(builder, difference, difference, cap)


multiply_panel, add_differences, add_squares = map(_panel_kernel, (_product, _difference, _square))
