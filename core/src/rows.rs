//! The gradient of gathering rows from a table. PyTorch's own is several times slower on a CPU.

/// Adds each row of `rows` to the rows of `table` that its share of `indices` names.
pub fn add_rows(table: &mut [f32], width: usize, indices: &[i32], rows: &[f32]) -> Option<()> {
    // A width that is known when compiling lets each row stay in registers.
    match width {
        1 => add(table, 1, indices, rows),
        8 => add(table, 8, indices, rows),
        16 => add(table, 16, indices, rows),
        32 => add(table, 32, indices, rows),
        _ => add(table, width, indices, rows),
    }
}

#[inline(always)]
fn add(table: &mut [f32], width: usize, indices: &[i32], rows: &[f32]) -> Option<()> {
    let share = indices.len().checked_div(rows.len().checked_div(width)?).filter(|&n| n > 0)?;
    for (row, targets) in rows.chunks_exact(width).zip(indices.chunks_exact(share)) {
        for &target in targets {
            let sums = table.get_mut(usize::try_from(target).ok()? * width..)?.get_mut(..width)?;
            sums.iter_mut().zip(row).for_each(|(sum, value)| *sum += value);
        }
    }
    Some(())
}
