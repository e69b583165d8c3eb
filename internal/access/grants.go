package access

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/policy"
)

// GrantTerms say how far an approval reaches beyond its operation.
type GrantTerms struct {
	For time.Duration
	// Uses is 0 for any number.
	Uses int
}

// ParseGrantTerms reads terms as a person gives them. Without a time, a grant lasts an hour.
func ParseGrantTerms(life string, uses *int) (*GrantTerms, error) {
	d, err := time.ParseDuration(cmp.Or(life, "1h"))
	switch {
	case life == "" && uses == nil:
		return nil, errors.New("a grant needs a time, a number of uses or both")
	case err != nil || d <= 0 || d > policy.MaxGrant:
		return nil, fmt.Errorf("a grant's time is a duration such as 30m or 8h, of up to %.0fh", policy.MaxGrant.Hours())
	case uses == nil:
		return &GrantTerms{For: d}, nil
	case *uses < 1:
		return nil, errors.New("a grant's uses must be at least 1")
	}
	return &GrantTerms{For: d, Uses: *uses}, nil
}

// Grants returns the grants in force that the caller may revoke, newest first.
func (a *Authorizer) Grants(ctx context.Context) ([]govern.Grant, error) {
	if !From(ctx).IsPerson() {
		return nil, govern.ErrForbidden
	}
	grants, err := a.governor.Grants(ctx, From(ctx).Principal())
	return slices.DeleteFunc(grants, func(g govern.Grant) bool { return !a.catalog.covers(ctx, g.Tool) }), err
}

// RevokeGrant ends one of the caller's [Authorizer.Grants].
func (a *Authorizer) RevokeGrant(ctx context.Context, id string) error {
	if !From(ctx).IsPerson() {
		return govern.ErrForbidden
	}
	if From(ctx).Selector != "" {
		grants, err := a.Grants(ctx)
		if err != nil || !slices.ContainsFunc(grants, func(g govern.Grant) bool { return g.ID == id }) {
			return cmp.Or(err, govern.ErrForbidden)
		}
	}
	return a.governor.RevokeGrant(ctx, id, From(ctx).Principal())
}
