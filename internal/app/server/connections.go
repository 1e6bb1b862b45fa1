package server

import (
	"container/list"
	"context"
	"net"
	"sync"
	"sync/atomic"
)

// Estimates of the memory that a connection takes.
const (
	connectionBytes      = 24 << 10
	largeConnectionBytes = 256 << 10
	// headerGrowth is how many times its size a header of many short lines takes once it is parsed.
	headerGrowth = 16
	// strangerConnectionBytes is for all connections together that have shown no token.
	strangerConnectionBytes = 32 << 20
)

// listener bounds the memory that strangers hold with idle connections, unfinished headers and
// replies that they do not read. Past the bound it closes old connections. It refuses none,
// because a new connection may be the owner's.
type listener struct {
	net.Listener
	mu sync.Mutex
	// strangers has each *connection that holds some memory, the least recently served first.
	strangers list.List
	held      int
}

// connection is nil for a request that did not come through a listener.
type connection struct {
	net.Conn
	listener *listener
	// serving is set from the end of a request's header to the end of its reply.
	serving atomic.Bool
	// These are guarded by the listener's lock. Exempt is set after a token, and once it is closed.
	entry  *list.Element
	held   int
	exempt bool
}

type connectionKey struct{}

func withConnection(ctx context.Context, conn net.Conn) context.Context {
	return context.WithValue(ctx, connectionKey{}, conn)
}

func (l *listener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	c := &connection{Conn: conn, listener: l}
	c.hold(connectionBytes)
	return c, nil
}

func (c *connection) Read(buffer []byte) (int, error) {
	n, err := c.Conn.Read(buffer)
	if n > 0 && !c.serving.Load() {
		c.hold(headerGrowth * n)
	}
	return n, err
}

// CloseWrite lets net/http deliver a refusal to a client that is still sending its body.
func (c *connection) CloseWrite() error {
	if tcp, ok := c.Conn.(*net.TCPConn); ok {
		return tcp.CloseWrite()
	}
	return nil
}

func (c *connection) Close() error {
	c.reset(true)
	return c.Conn.Close()
}

// hold counts memory that stays in use until the request ends.
func (c *connection) hold(bytes int) {
	if c == nil {
		return
	}
	l := c.listener
	l.mu.Lock()
	defer l.mu.Unlock()
	if c.exempt {
		return
	}
	if c.entry == nil {
		c.entry = l.strangers.PushBack(c)
	}
	c.held += bytes
	l.held += bytes
	for l.held > strangerConnectionBytes && l.strangers.Len() > 1 {
		victim := l.nextToClose()
		victim.release(true)
		go victim.Conn.Close() // it waits for a write that is under way
	}
}

// nextToClose returns the oldest connection, or the oldest large one if those hold half of
// the memory. Otherwise a few large ones could push out the owner's before it has spoken.
func (l *listener) nextToClose() *connection {
	var oldestLarge *connection
	largeBytes := 0
	for entry := l.strangers.Back(); entry != nil; entry = entry.Prev() {
		if c := entry.Value.(*connection); c.held > largeConnectionBytes {
			oldestLarge = c
			largeBytes += c.held
		}
	}
	if largeBytes > l.held/2 {
		return oldestLarge
	}
	return l.strangers.Front().Value.(*connection)
}

// reset forgets what the connection holds. Unless it is exempt, it then counts as a new one.
func (c *connection) reset(exempt bool) {
	if c == nil {
		return
	}
	c.listener.mu.Lock()
	c.release(exempt)
	c.listener.mu.Unlock()
	c.hold(connectionBytes)
}

func (c *connection) release(exempt bool) {
	if c.entry != nil {
		c.listener.strangers.Remove(c.entry)
	}
	c.listener.held -= c.held
	c.entry = nil
	c.held = 0
	c.exempt = exempt
}
