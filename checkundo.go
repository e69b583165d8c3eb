package helve

// CheckUndo returns the failure that Undo would give before it sends anything, or nil.
func (r *Runner) CheckUndo(stored StoredCall) *Failure { _, f := r.Inspect(stored); return f }
