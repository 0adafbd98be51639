"""A small dense matrix product that stays in registers.

The commonest terms of a corpus cause most of its multiply-adds, and are cheaper as dense columns than as postings.
BLAS cannot serve: it pays off only on blocks too large for the cache in which the postings are then added.
"""

from typing import Any

from llvmlite import ir
from numba import config, types
from numba.core import cgutils, codegen
from numba.extending import intrinsic

__all__ = ["PANEL_ROWS", "PANEL_WIDTH", "multiply_panel"]

PANEL_ROWS = 4
# The sums take half of the vector registers: 16 of AVX-512's 32, or 8 of AVX2's 16.
PANEL_WIDTH = 32 if "+avx512f" in (config.CPU_FEATURES or codegen.get_host_cpu_features()) else 8


@intrinsic  # type: ignore[untyped-decorator]
def multiply_panel(_: Any, left: Any, panel: Any, out: Any) -> Any:
    """Set ``out[:PANEL_ROWS, :PANEL_WIDTH] = left[:PANEL_ROWS] @ panel``, adding the terms in order."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        arrays = [context.make_array(t)(context, builder, a) for t, a in zip(signature.args, arguments, strict=True)]
        vector = ir.VectorType(ir.DoubleType(), PANEL_WIDTH)
        zeros, first_lane = vector(None), ir.VectorType(ir.IntType(32), PANEL_WIDTH)(None)
        index = cgutils.intp_t

        def address(array: int, row: Any, column: Any) -> Any:
            return cgutils.get_item_pointer(context, builder, signature.args[array], arrays[array], (row, column))

        def whole_row(array: int, row: Any) -> Any:
            return builder.bitcast(address(array, row, index(0)), vector.as_pointer())

        sums = [cgutils.alloca_once_value(builder, zeros) for _ in range(PANEL_ROWS)]
        with cgutils.for_range(builder, builder.extract_value(arrays[1].shape, 0)) as term:
            values = builder.load(whole_row(1, term.index), align=8)
            for row, total in enumerate(sums):
                weight = builder.insert_element(zeros, builder.load(address(0, index(row), term.index)), index(0))
                product = builder.fmul(builder.shuffle_vector(weight, zeros, first_lane), values, flags=["contract"])
                builder.store(builder.fadd(builder.load(total), product, flags=["contract"]), total)
        for row, total in enumerate(sums):
            builder.store(builder.load(total), whole_row(2, index(row)), align=8)
        return context.get_dummy_value()

    return types.void(left, panel, out), generate
