def san_use(attachee, triggerer)
	return 0
