from toee import *
import consts

THIS_SCRIPT = 10

def san_first_heartbeat(attachee, triggerer):
	attachee.scripts[consts.sn_dying] = THIS_SCRIPT
	attachee.scripts[consts.sn_start_combat] = THIS_SCRIPT
	find_npc_nearby(attachee, 8000)
	return RUN_DEFAULT

def san_dying(attachee, triggerer, spell):
	return RUN_DEFAULT
