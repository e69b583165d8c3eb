//go:build linux

package rig

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/helve/helve/internal/testkit/expect"
)

// Cluster is replicas under a base path, behind a proxy that sends each request to the next.
type Cluster struct {
	// URL is at localhost, which to a browser is another site than a provider at 127.0.0.1.
	URL      string
	Site     *Site
	Replicas []*Gateway
}

// NewCluster has a URL at once, so that it can be registered at a provider before Serve is called.
func NewCluster(tb testing.TB) *Cluster {
	c := new(Cluster)
	var turn atomic.Int64
	proxy := httptest.NewServer(http.StripPrefix("/helve", &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(expect.Must(url.Parse(c.Replicas[int(turn.Add(1))%len(c.Replicas)].URL())))
		r.Out.Host = r.In.Host
	}}))
	tb.Cleanup(proxy.Close)
	c.URL = strings.Replace(proxy.URL, "127.0.0.1", "localhost", 1) + "/helve"
	return c
}

// Serve starts the replicas. It adds the URL, the database and a key to their configuration.
func (c *Cluster) Serve(tb testing.TB, replicas int, database, config string) {
	config += fmt.Sprintf("\nurl: %s\ndatabase: %q\nkey: a-key-for-tests-that-is-long-enough\n", c.URL, database)
	c.Site = NewSiteOf(tb, Current(tb), map[string]string{"helve.yaml": config})
	for range replicas {
		c.Replicas = append(c.Replicas, c.Site.Serve())
	}
}
