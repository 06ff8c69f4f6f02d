"""All that touches the network, apart from loading an encoder."""
