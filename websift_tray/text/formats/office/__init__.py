"""Documents, slides and workbooks. Each reader builds `content`, which `writer` makes blocks of."""
