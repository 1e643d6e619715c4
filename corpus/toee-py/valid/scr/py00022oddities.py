# A heading

def san_use(attachee, triggerer):  # a remark
	
	print """a

# no comment 
"""
	return len("#")