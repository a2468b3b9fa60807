package harness

// Increment raises a node's property by one, so many times. Each time it reads
// the value and writes it back with if_unchanged_since, until no conflict comes.
// It may be used from any goroutine.
func (c *Client) Increment(id, property string, times int) {
	for times > 0 {
		read, err := c.Try("get_node", `{"id":%q}`, id)
		if err != nil {
			c.T.Error(err)
			return
		}
		written, err := c.Try("update_node", `{"id":%q,"properties":{%q:%d},"if_unchanged_since":%d}`,
			id, property, read.Get("node.properties."+property).Int()+1, read.Get("as_of_change").Int())
		switch {
		case err == nil && written.Get("success").Bool():
			times--
		case err != nil || written.Get("error.code").Str != "conflict":
			c.T.Errorf("update_node: %v %s", err, written.Raw)
			return
		}
	}
}
