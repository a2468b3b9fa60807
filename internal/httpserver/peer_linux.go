package httpserver

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"net"
	"net/netip"
	"os"
	"strconv"
	"strings"
)

// isOfOtherAccount reports whether the other end of a connection belongs to
// another account of this machine. Root does not count, as it can read the
// memory anyway, and relays connections for containers and WSL.
func isOfOtherAccount(conn net.Conn) bool {
	client := conn.RemoteAddr().(*net.TCPAddr).AddrPort()
	server := conn.LocalAddr().(*net.TCPAddr).AddrPort()
	owner := socketOwner("/proc/net/tcp", tableAddress(client.Addr().Unmap(), client.Port()), tableAddress(server.Addr().Unmap(), server.Port()))
	if owner == "" {
		// An IPv6 socket can reach an IPv4 address too.
		wide := func(a netip.AddrPort) string { return tableAddress(netip.AddrFrom16(a.Addr().As16()), a.Port()) }
		owner = socketOwner("/proc/net/tcp6", wide(client), wide(server))
	}
	return owner != "" && owner != "0" && owner != strconv.Itoa(os.Geteuid())
}

// tableAddress writes an address as the kernel's tables do: each four bytes as
// one number in the machine's byte order.
func tableAddress(ip netip.Addr, port uint16) string {
	var text strings.Builder
	for rest := ip.AsSlice(); len(rest) > 0; rest = rest[4:] {
		fmt.Fprintf(&text, "%08X", binary.NativeEndian.Uint32(rest))
	}
	return fmt.Sprintf("%s:%04X", text.String(), port)
}

// socketOwner returns the user id of a connection's socket, or "" if the table lacks it.
func socketOwner(table, local, remote string) string {
	const localColumn, remoteColumn, userColumn = 1, 2, 7
	file, err := os.Open(table)
	if err != nil {
		return ""
	}
	defer file.Close()
	for lines := bufio.NewScanner(file); lines.Scan(); {
		row := strings.Fields(lines.Text())
		if len(row) > userColumn && row[localColumn] == local && row[remoteColumn] == remote {
			return row[userColumn]
		}
	}
	return ""
}
