cudaway_layer(support USES cudaway_fmt)
