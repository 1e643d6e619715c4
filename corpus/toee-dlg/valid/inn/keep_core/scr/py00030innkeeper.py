from toee import *

RATS_DEAD = 12
CELLAR_OPEN = 11

def san_dialog(attachee, triggerer):
	if game.global_flags[RATS_DEAD]:
		triggerer.begin_dialog(attachee, 20)
	else:
		triggerer.begin_dialog(attachee, 1)
	return SKIP_DEFAULT

def accept_work():
	game.quests[4].state = qs_accepted
	game.global_flags[CELLAR_OPEN] = 1
