sn_dying = 12
sn_start_combat = 15
