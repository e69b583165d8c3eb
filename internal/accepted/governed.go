package accepted

import "context"

type derivedKey struct{}

// WithDerivedKey says that Helve made a call's idempotency key from the model's response.
// Unlike a key that a caller states, it does not show that a second write was meant.
func WithDerivedKey(ctx context.Context, key string) context.Context {
	return context.WithValue(ctx, derivedKey{}, key)
}

// IsDerivedKey reports whether the key is the one given to WithDerivedKey.
func IsDerivedKey(ctx context.Context, key string) bool { return ctx.Value(derivedKey{}) == key }

type fieldsKey struct{}

// WithFields gives the run of a stored call the Fields that its Call had.
func WithFields(ctx context.Context, fields []string) context.Context {
	return context.WithValue(ctx, fieldsKey{}, fields)
}

// FieldsFrom returns what WithFields was given.
func FieldsFrom(ctx context.Context) []string {
	fields, _ := ctx.Value(fieldsKey{}).([]string)
	return fields
}

type claimKey struct{}

// WithClaim lets a source ask whether its gate still has the right to run the call.
func WithClaim(ctx context.Context, check func() error) context.Context {
	return context.WithValue(ctx, claimKey{}, check)
}

// CheckClaim returns an error if the write must not be sent, because this process was
// paused for so long that another has taken the operation over. A source calls it at
// the last moment before it sends. It costs nothing unless there was such a pause.
func CheckClaim(ctx context.Context) error {
	if check, ok := ctx.Value(claimKey{}).(func() error); ok {
		return check()
	}
	return nil
}

// Weight estimates the memory that a call takes, as a number of bytes of plain text. Each
// JSON value is also a node of a tree, so many short ones weigh more than their text.
func Weight[Text string | []byte](arguments Text) int64 {
	const perValue = 16
	weight := int64(len(arguments))
	for i := range len(arguments) {
		if c := arguments[i]; c == ',' || c == '[' || c == '{' {
			weight += perValue
		}
	}
	return weight
}
