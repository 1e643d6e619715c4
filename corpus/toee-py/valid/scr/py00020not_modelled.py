from toee import *

def san_use(attachee, triggerer):
	game.global_flags[1] = 1
	exec 'game.global_flags[2] = 1'
	return SKIP_DEFAULT
