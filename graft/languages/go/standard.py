"""Every method of the standard types that code most often embeds."""

METHODS = {
    "error": "Error",
    "context.Context": "Deadline Done Err Value",
    "fmt.Stringer": "String",
    "io.Closer": "Close",
    "io.ReadCloser": "Close Read",
    "io.ReadWriteCloser": "Close Read Write",
    "io.ReadWriter": "Read Write",
    "io.Reader": "Read",
    "io.WriteCloser": "Close Write",
    "io.Writer": "Write",
    "net.Conn": """Close LocalAddr Read RemoteAddr SetDeadline SetReadDeadline SetWriteDeadline
        Write""",
    "net.Listener": "Accept Addr Close",
    "net.http.Flusher": "Flush",
    "net.http.Handler": "ServeHTTP",
    "net.http.ResponseWriter": "Header Write WriteHeader",
    "sync.Mutex": "Lock TryLock Unlock",
    "sync.RWMutex": "Lock RLock RLocker RUnlock TryLock TryRLock Unlock",
}
