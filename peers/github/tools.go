// Package github makes tools of an SDK's client, with one line each.
package github

import "github.com/google/go-github/v93/github"

//go:generate go tool helvegen

//helve:type github.TreeEntry {"type":"object"}

// GitHub offers twenty methods of go-github.
//
//helve:tool risk=R3
//helve:method Issues.Get risk=R1
//helve:method Issues.ListByRepo risk=R1
//helve:method Issues.ListComments risk=R1
//helve:method Issues.Create
//helve:method Issues.CreateComment
//helve:method Issues.DeleteComment
//helve:method Issues.AddLabelsToIssue
//helve:method Issues.RemoveLabelForIssue
//helve:method Issues.Lock
//helve:method PullRequests.Get risk=R1
//helve:method PullRequests.List risk=R1
//helve:method PullRequests.Create
//helve:method PullRequests.Merge risk=R4
//helve:method Repositories.ListTags risk=R1
//helve:method Repositories.ListCommits risk=R1
//helve:method Repositories.DeleteRelease risk=R4
//helve:method Search.Issues risk=R1
//helve:method Users.Get risk=R1
//helve:method Activity.Star risk=R2
//helve:method Activity.IsStarred risk=R1
type GitHub struct{ *github.Client }
