package govern_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/store"
	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
)

var (
	kills     = flag.Int("kills", 10, "how many processes the crash test kills on each database")
	crashSeed = flag.Uint64("kills.seed", 1, "the seed of its calls, decisions and times")
)

// backend counts effects, and stands for the model and the approvers. It outlives every
// kill and never looks at the database.
type backend struct {
	t      *testing.T
	mu     sync.Mutex
	random *rand.Rand
	calls  int

	effects   map[string][]string        // by call, the key of each
	permitted map[string]map[string]bool // by operation, who was told to approve it

	// What a process has acknowledged.
	stored   map[string]string // by call
	approved map[string][]string
	denied   map[string]bool

	// The next run of the tool trap stays in flight until its process is dead.
	trap    string
	trapped chan int
}

func (b *backend) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	_ = req.ParseForm()
	words := req.Form["words"]
	if words == nil {
		return
	}
	answer, hold := b.answer(expect.Must(strconv.Atoi(req.URL.Path[1:])), words)
	select {
	case <-time.After(hold):
	case <-req.Context().Done():
	}
	fmt.Fprint(w, answer)
}

func (b *backend) answer(replica int, words []string) (answer string, hold time.Duration) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch words[0] {
	case "next": // one in three repeats a recent call, as a client does that got no answer
		n := max(b.calls-b.random.IntN(12), 0)
		if b.random.IntN(3) > 0 {
			b.calls++
			n = b.calls
		}
		return fmt.Sprint(n, " ", crashTools[n%len(crashTools)].Name), 0
	case "verdict":
		id, who := words[1], fmt.Sprint("approver", b.random.IntN(3))
		if b.random.IntN(6) == 0 {
			return "denied " + who, 0
		}
		if b.permitted[id] == nil {
			b.permitted[id] = map[string]bool{}
		}
		b.permitted[id][who] = true
		return "approved " + who, 0
	case "effect":
		n, id, tool := words[1], words[2], words[3]
		b.effects[n] = append(b.effects[n], id)
		if len(b.permitted[id]) < needs[tool] {
			b.t.Errorf("%s (%s) ran with the approval of %v", id, tool, b.permitted[id])
		}
		if tool == b.trap && len(b.effects[n]) == 1 {
			b.trap = ""
			b.trapped <- replica
			return "", patience
		}
		return "done", time.Duration(b.random.IntN(40)) * time.Millisecond
	case "stored":
		if earlier := b.stored[words[1]]; earlier != "" && earlier != words[2] {
			b.t.Errorf("call %s is both %s and %s", words[1], earlier, words[2])
		}
		b.stored[words[1]] = words[2]
	case "approved":
		b.approved[words[1]] = append(b.approved[words[1]], words[2])
	case "denied":
		b.denied[words[1]] = true
	}
	return "", 0
}

var needs = map[string]int{"pay": 1, "put": 1, "wipe": 2}

func TestKilledProcessesRunNoWriteTwiceOrUnapproved(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, database string) {
		b := &backend{
			t: t, random: rand.New(rand.NewPCG(*crashSeed, 1)), trapped: make(chan int, 1), //nolint:gosec // it is to be repeatable
			effects: map[string][]string{}, permitted: map[string]map[string]bool{},
			stored: map[string]string{}, approved: map[string][]string{}, denied: map[string]bool{},
		}
		server := httptest.NewServer(b)
		defer server.Close()
		killReplicas(t, database, b, server.URL)

		r := bare(t, database, crashOptions...)
		expect.OK(t, r.reg.Add(remote(server.URL+"/0").tools()...))
		eventually(t, "all work had ended", func() bool {
			return len(expect.Must(r.Operations(r.ctx, govern.OperationFilter{States: []govern.State{govern.Approved, govern.Running}}))) == 0
		})
		server.Close()
		b.check(r)
	})
}

func killReplicas(t *testing.T, database string, b *backend, url string) {
	replicas, random := make([]*process, 1), rand.New(rand.NewPCG(*crashSeed, 2)) //nolint:gosec // it is to be repeatable
	if store.IsPostgres(database) {
		replicas = make([]*process, 2)
	}
	start := func(i int) { replicas[i] = spawn(t, database, fmt.Sprint(childBackend, "=", url, "/", i)) }
	kill := func(i int) {
		p := replicas[i]
		_ = p.Process.Kill() // SIGKILL; one that ended by itself has said why
		if err := p.Wait(); err == nil || p.errors.String() != "" {
			t.Fatalf("a process ended with %v: %s", err, p.errors.String())
		}
	}
	for i := range replicas {
		start(i)
	}
	// Beside the random kills, two are sure to hit a run in flight.
	traps := map[int]string{1: "pay", 2: "put"}
	for n := range *kills {
		victim := random.IntN(len(replicas))
		if n%5 > 0 { // the others may hit start-up, and the first the migrations
			receive(t, replicas[victim].said)
		}
		time.Sleep(time.Duration(random.IntN(400_000)) * time.Microsecond)
		if traps[n] != "" {
			b.mu.Lock()
			b.trap = traps[n]
			b.mu.Unlock()
			victim = receive(t, b.trapped)
		}
		kill(victim)
		start(victim)
	}
	for i := range replicas {
		kill(i)
	}
}

func (b *backend) check(r *rig) {
	b.mu.Lock()
	defer b.mu.Unlock()
	t, effects, repeated := b.t, map[string]int{}, 0
	for n, keys := range b.effects {
		op := r.op(keys[0])
		effects[op.ID] = len(keys)
		if len(keys) > 1 {
			repeated++
		}
		if len(keys) > 1 && op.Tool != "put" || len(slices.Compact(keys)) > 1 {
			t.Errorf("call %s to %s ran twice: %v", n, op.Tool, keys)
		}
		if len(op.Approvals) < needs[op.Tool] || op.State != govern.Succeeded && op.State != govern.Unknown {
			t.Errorf("this took effect: %+v", op)
		}
	}
	for id := range maps.Values(b.stored) {
		expect.OK(t, errOf(r.Operation(r.ctx, id)))
	}
	for id, people := range b.approved {
		op := r.op(id)
		for _, who := range people {
			if !slices.ContainsFunc(op.Approvals, func(a govern.Approval) bool { return a.By == who }) {
				t.Errorf("the approval of %s is lost: %+v", who, op)
			}
		}
	}
	for id := range b.denied {
		expect.Equal(t, r.op(id).State, govern.Denied)
	}

	states, total, retried := map[govern.State]int{}, 0, 0
	for filter := (govern.OperationFilter{}); ; {
		page := expect.Must(r.Operations(r.ctx, filter))
		if len(page) == 0 {
			break
		}
		for _, op := range page {
			states[op.State]++
			total, filter.Before = total+1, op.Seq
			trail := r.trail(govern.RecordFilter{Operation: op.ID})
			if slices.Contains(trail, "run approved") {
				retried++
			}
			ran := op.State == govern.Succeeded
			if ran && effects[op.ID] == 0 || ran != slices.Contains(trail, "run succeeded") || op.Missing() == 0 && !ran && op.State != govern.Unknown {
				t.Errorf("%d effects and the records %q go with %+v", effects[op.ID], trail, op)
			}
		}
	}
	head, err := r.Verify(r.ctx)
	expect.OK(t, err)
	t.Logf("%d kills, %d operations %v, %d records; %d approved and %d denied with acknowledgement; %d retried, of which %d reached the backend again",
		*kills, total, states, head.Seq, len(b.approved), len(b.denied), retried, repeated)
	if states[govern.Unknown] == 0 || repeated == 0 {
		t.Error("the kills missed the runs in flight")
	}
}
