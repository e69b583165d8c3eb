// Package delegation tells a service whom a call is made for, with a short-lived
// JWT that only that service accepts.
//
// The caller adds a [Signer]'s credential to its endpoint.Service. The service puts
// a [Verifier]'s middleware before its routes, and reads helve.PrincipalFrom.
//
// The claims, statuses and error codes are KeelBase's, so either side can be
// KeelBase or a service built for it. A token carries the principal's ID, and
// neither its roles nor its attributes.
package delegation

// DefaultIssuer is the issuer where none is given. It is the one KeelBase writes.
const DefaultIssuer = "keelbase"

// localPrefix marks a subject that KeelBase knows by its own user id.
const localPrefix = "local:"
