from toee import *

# `begin_dialog` ends combat at once. `san_exit_combat` then runs and clears `new_sid`.
def san_start_combat(attachee, triggerer):
	game.new_sid = 0
	triggerer.begin_dialog(attachee, 1)
	return SKIP_DEFAULT

def san_end_combat(attachee, triggerer):
	triggerer.begin_dialog(attachee, 1)
	game.new_sid = 0
	return SKIP_DEFAULT

def san_exit_combat(attachee, triggerer):
	return RUN_DEFAULT
