package serve

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// lines is the stdio transport: a message a line. The SDK's own ends the server at
// the first line that it cannot read, and drops the calls under way when input ends.
// This one answers a bad line with an error, and lets those calls finish.
type lines struct {
	input    io.Reader
	incoming chan jsonrpc.Message // closed at the end of input
	closed   chan struct{}
	close    func()

	writing sync.Mutex
	output  io.Writer

	open     sync.Map      // the ids of calls with no reply yet
	answered chan struct{} // signals that open has shrunk
}

func newLines(input io.Reader, output io.Writer) *lines {
	l := &lines{input: input, output: output, incoming: make(chan jsonrpc.Message), closed: make(chan struct{}), answered: make(chan struct{}, 1)}
	l.close = sync.OnceFunc(func() { close(l.closed) })
	return l
}

func (l *lines) Connect(context.Context) (mcp.Connection, error) {
	go l.receive()
	return l, nil
}

func (l *lines) SessionID() string { return "" }

func (l *lines) Close() error {
	l.close()
	return nil
}

func (l *lines) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-l.closed:
	case message, more := <-l.incoming:
		if more {
			return message, nil
		}
	}
	return nil, io.EOF
}

func (l *lines) Write(_ context.Context, message jsonrpc.Message) error {
	data, err := jsonrpc.EncodeMessage(message)
	if err == nil {
		err = l.send(data)
	}
	if response, ok := message.(*jsonrpc.Response); ok {
		l.open.Delete(response.ID)
		select {
		case l.answered <- struct{}{}:
		default:
		}
	}
	return err
}

func (l *lines) send(data []byte) error {
	l.writing.Lock()
	defer l.writing.Unlock()
	_, err := l.output.Write(append(data, '\n'))
	return err
}

func (l *lines) receive() {
	defer close(l.incoming)
	for reader, more := bufio.NewReader(l.input), true; more; {
		var line []byte
		line, more = readLine(reader)
		message := l.decode(line)
		if message == nil {
			continue
		}
		// A subscription is a call that ends only with the connection.
		if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && request.Method != "subscriptions/listen" {
			l.open.Store(request.ID, nil)
		}
		select {
		case l.incoming <- message:
		case <-l.closed:
			return
		}
	}
	l.awaitReplies()
}

// readLine keeps little more than the limit of a line that is too long.
func readLine(reader *bufio.Reader) (line []byte, more bool) {
	for {
		part, err := reader.ReadSlice('\n')
		if len(line) <= maxRequestBytes {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err == nil
		}
	}
}

// decode returns nil for a blank line, and for a bad one once it has said what is wrong.
func (l *lines) decode(line []byte) jsonrpc.Message {
	problem := jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest}
	switch text := bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))); {
	case len(line) > maxRequestBytes:
		problem.Message = tooLarge()
	case len(text) == 0:
		return nil
	case !json.Valid(text):
		problem = jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: "the line is not JSON; send one JSON-RPC message a line"}
	default:
		message, err := jsonrpc.DecodeMessage(text)
		if err == nil {
			return message
		}
		problem.Message = fmt.Sprintf("the line is not one JSON-RPC 2.0 message (%.100v)", err)
	}
	reply, _ := json.Marshal(struct { // these types always marshal
		Version string          `json:"jsonrpc"`
		ID      json.RawMessage `json:"id"`
		Error   jsonrpc.Error   `json:"error"`
	}{"2.0", idOf(line), problem})
	_ = l.send(reply) // the next reply meets the same failure and ends the server
	return nil
}

// idOf looks for the id in a message that may be cut short, so that the client's call can end. Nil marshals as null.
func idOf(line []byte) json.RawMessage {
	decoder := json.NewDecoder(bytes.NewReader(line))
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return nil
	}
	for {
		var value json.RawMessage
		key, err := decoder.Token()
		if err != nil || decoder.Decode(&value) != nil {
			return nil
		}
		if key == "id" {
			return value
		}
	}
}

func (l *lines) awaitReplies() {
	for patience := time.After(requestTimeout); l.hasOpenCalls(); {
		select {
		case <-l.answered:
		case <-patience:
			return
		case <-l.closed:
			return
		}
	}
}

func (l *lines) hasOpenCalls() bool {
	for range l.open.Range {
		return true
	}
	return false
}
