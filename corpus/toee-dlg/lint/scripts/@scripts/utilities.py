def find_npc_near(obj, name):
	return obj
