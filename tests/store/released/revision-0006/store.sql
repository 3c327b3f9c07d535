BEGIN TRANSACTION;
CREATE TABLE dqs_candidates (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	kb_id INTEGER NOT NULL, 
	domain_hash VARCHAR(32) NOT NULL, 
	key_hash VARCHAR(32) NOT NULL, 
	domain TEXT NOT NULL, 
	value TEXT NOT NULL, 
	frequency BIGINT NOT NULL, 
	origins TEXT NOT NULL, 
	action VARCHAR(16) NOT NULL, 
	target TEXT, 
	confidence DOUBLE NOT NULL, 
	decided BOOLEAN NOT NULL, value_hash VARCHAR(32), target_hash VARCHAR(32), search_key BLOB, arrival INTEGER, is_open BOOLEAN DEFAULT 0 NOT NULL, place BLOB, 
	CONSTRAINT dqs_candidates_value UNIQUE (kb_id, domain_hash, key_hash), 
	FOREIGN KEY(kb_id) REFERENCES dqs_knowledge_bases (id)
);
INSERT INTO "dqs_candidates" VALUES(1,1,'82dd1e1ff5a25818696159b2ab0a8452','1ac167790b3c928ebb0956de2978ec66','city','Ely',1,'{"cleanse data in Python": 1}','new',NULL,0.0,0,'1ac167790b3c928ebb0956de2978ec66',NULL,X'656C79',1,1,X'7FFFFFFFFFFFFFFE00000001007FFFFFFFFFFFFFFE00000001');
INSERT INTO "dqs_candidates" VALUES(2,1,'82dd1e1ff5a25818696159b2ab0a8452','9fc63a2d20b2409445fe40e954766a5a','city','Memphis',1,'{"cleanse data in Python": 1}','new',NULL,0.0,1,'9fc63a2d20b2409445fe40e954766a5a',NULL,X'6D656D70686973',2,0,X'7FFFFFFFFFFFFFFE00000002007FFFFFFFFFFFFFFE00000002');
INSERT INTO "dqs_candidates" VALUES(3,1,'82dd1e1ff5a25818696159b2ab0a8452','c759e13a84749c97f085fe5210db9ad0','city','Nashvile',1,'{"cleanse data in Python": 1}','error','Nashville',0.996,1,'c759e13a84749c97f085fe5210db9ad0','ba9e6d57f7f056dc6c18ea406aaafed7',X'6E61736876696C65',3,0,X'7FFFFFFFFFFFFFFE00000003007FFFFFFFFFFFFFFE00000003');
INSERT INTO "dqs_candidates" VALUES(4,1,'82dd1e1ff5a25818696159b2ab0a8452','a35ebeec7f4a7d32e0829ad2c8c534f2','city','Reno',1,'{"cleanse data in Python": 1}','new',NULL,0.0,0,'a35ebeec7f4a7d32e0829ad2c8c534f2',NULL,X'72656E6F',4,1,X'7FFFFFFFFFFFFFFE00000004007FFFFFFFFFFFFFFE00000004');
CREATE TABLE dqs_combinations (
	composite_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	cells TEXT NOT NULL, 
	PRIMARY KEY (composite_id, position), 
	FOREIGN KEY(composite_id) REFERENCES dqs_composites (id)
);
INSERT INTO "dqs_combinations" VALUES(1,0,'["Nashville", "TN"]');
INSERT INTO "dqs_combinations" VALUES(1,1,'["Québec", "QC"]');
CREATE TABLE dqs_composite_rules (
	composite_id INTEGER NOT NULL, 
	name_hash VARCHAR(32) NOT NULL, 
	name TEXT NOT NULL, 
	text TEXT NOT NULL, 
	PRIMARY KEY (composite_id, name_hash), 
	FOREIGN KEY(composite_id) REFERENCES dqs_composites (id)
);
CREATE TABLE dqs_composites (
	id INTEGER NOT NULL, 
	kb_id INTEGER NOT NULL, 
	name_hash VARCHAR(32) NOT NULL, 
	name TEXT NOT NULL, 
	description TEXT NOT NULL, 
	delimiter TEXT, 
	members TEXT NOT NULL, 
	PRIMARY KEY (id), 
	CONSTRAINT dqs_composites_name UNIQUE (kb_id, name_hash), 
	FOREIGN KEY(kb_id) REFERENCES dqs_knowledge_bases (id)
);
INSERT INTO "dqs_composites" VALUES(1,1,'70bdf2a36726d7e95db1c6f9e054e70e','place','',NULL,'["city", "state"]');
CREATE TABLE dqs_decisions (
	candidate_id INTEGER NOT NULL, 
	batch INTEGER NOT NULL, 
	kb_id INTEGER NOT NULL, 
	action VARCHAR(16) NOT NULL, 
	target TEXT, 
	added TEXT NOT NULL, 
	decided_by TEXT NOT NULL, 
	decided_at DATETIME NOT NULL, 
	undone_by TEXT, 
	undone_at DATETIME, 
	PRIMARY KEY (candidate_id, batch), 
	FOREIGN KEY(candidate_id) REFERENCES dqs_candidates (id)
);
INSERT INTO "dqs_decisions" VALUES(3,1,1,'reject','Nashville','[]','steward','2026-12-31 19:40:48.000000',NULL,NULL);
INSERT INTO "dqs_decisions" VALUES(2,2,1,'new',NULL,'["Memphis"]','steward','2026-12-31 19:40:48.000000',NULL,NULL);
INSERT INTO "dqs_decisions" VALUES(1,3,1,'new',NULL,'["Ely"]','steward','2026-12-31 19:40:48.000000','steward','2026-12-31 19:40:48.000000');
CREATE TABLE dqs_domains (
	id INTEGER NOT NULL, 
	kb_id INTEGER NOT NULL, 
	name_hash VARCHAR(32) NOT NULL, 
	name TEXT NOT NULL, 
	description TEXT NOT NULL, 
	unknown VARCHAR(16), 
	leading BOOLEAN NOT NULL, 
	guess BOOLEAN NOT NULL, 
	auto_correct DOUBLE, 
	suggest DOUBLE, 
	required BOOLEAN NOT NULL, 
	case_sensitive BOOLEAN NOT NULL, 
	format TEXT, 
	type VARCHAR(16) NOT NULL, 
	locale TEXT, settled BOOLEAN DEFAULT 0 NOT NULL, kept_unknown VARCHAR(16), value_counts TEXT, checksum VARCHAR(32), open_candidates INTEGER DEFAULT '0' NOT NULL, region TEXT, scheme TEXT, keep_case BOOLEAN DEFAULT 0 NOT NULL, 
	PRIMARY KEY (id), 
	CONSTRAINT dqs_domains_name UNIQUE (kb_id, name_hash), 
	FOREIGN KEY(kb_id) REFERENCES dqs_knowledge_bases (id)
);
INSERT INTO "dqs_domains" VALUES(1,1,'82dd1e1ff5a25818696159b2ab0a8452','city','',NULL,1,1,1.0,NULL,0,0,NULL,'text',NULL,1,'new','{"leading": 4, "synonym": 1, "error": 1, "placeholder": 1}','d0811fc83888a16f8caf241ed0890002',2,NULL,NULL,0);
INSERT INTO "dqs_domains" VALUES(2,1,'87e215c447237b2e892edad6a952ee2c','state','','invalid',1,1,NULL,NULL,0,0,NULL,'text',NULL,1,'new','{"leading": 2, "synonym": 1}','a353471b773012fbd8b339ed0c6b3c9d',0,NULL,NULL,0);
INSERT INTO "dqs_domains" VALUES(3,1,'e33f70fd9afeade726586ae8286bd0bb','code','',NULL,1,1,NULL,NULL,0,1,NULL,'text',NULL,1,'correct','{"leading": 1}','5acddff233dc40c5a0917aca632f0be1',0,NULL,NULL,0);
INSERT INTO "dqs_domains" VALUES(4,1,'f8fd7157cd351f4fabeacaaf34a254d9','phone','',NULL,1,1,NULL,NULL,0,0,NULL,'phone',NULL,1,'correct',NULL,NULL,0,'US',NULL,0);
CREATE TABLE dqs_exclusions (
	kb_id INTEGER NOT NULL, 
	key_hash VARCHAR(32) NOT NULL, 
	term TEXT NOT NULL, 
	PRIMARY KEY (kb_id, key_hash), 
	FOREIGN KEY(kb_id) REFERENCES dqs_knowledge_bases (id)
);
INSERT INTO "dqs_exclusions" VALUES(1,'0d8cab5590866173c737912479350968','order');
CREATE TABLE dqs_knowledge_bases (
	id INTEGER NOT NULL, 
	name_hash VARCHAR(32) NOT NULL, 
	name TEXT NOT NULL, 
	description TEXT NOT NULL, 
	edits INTEGER NOT NULL, published_fingerprint VARCHAR(64), 
	PRIMARY KEY (id), 
	CONSTRAINT dqs_knowledge_bases_name UNIQUE (name_hash)
);
INSERT INTO "dqs_knowledge_bases" VALUES(1,'5be8536821cecaf342413f5e42db55af','shop','Where we deliver',397948611,'3ad475c8e304620c1d78ca25c5b367ab577c7e8cac879cc1f688f9d571b06ecb');
CREATE TABLE dqs_pair_decisions (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	table_id INTEGER NOT NULL, 
	batch INTEGER NOT NULL, 
	first_key TEXT NOT NULL, 
	second_key TEXT NOT NULL, 
	is_same BOOLEAN NOT NULL, 
	first_fingerprint TEXT NOT NULL, 
	second_fingerprint TEXT NOT NULL, 
	decided_by TEXT NOT NULL, 
	decided_at DATETIME NOT NULL, 
	undone_by TEXT, 
	undone_at DATETIME, 
	FOREIGN KEY(table_id) REFERENCES dqs_tracked_tables (id)
);
INSERT INTO "dqs_pair_decisions" VALUES(1,1,1,'1','2',1,'','','steward','2026-12-31 19:40:48.000000',NULL,NULL);
INSERT INTO "dqs_pair_decisions" VALUES(2,1,2,'1','3',0,'','','steward','2026-12-31 19:40:48.000000',NULL,NULL);
CREATE TABLE dqs_policies (
	kb_id INTEGER NOT NULL, 
	name_hash VARCHAR(32) NOT NULL, 
	name TEXT NOT NULL, 
	parts TEXT NOT NULL, 
	PRIMARY KEY (kb_id, name_hash), 
	FOREIGN KEY(kb_id) REFERENCES dqs_knowledge_bases (id)
);
INSERT INTO "dqs_policies" VALUES(1,'0830536a94dbc1a934dfe52c989fc222','nightly','{"key": "Id", "on": ["Name"], "map": [["City", "city"]]}');
CREATE TABLE dqs_rejections (
	domain_id INTEGER NOT NULL, 
	key_hash VARCHAR(32) NOT NULL, 
	target_hash VARCHAR(32) NOT NULL, 
	text TEXT NOT NULL, 
	target TEXT NOT NULL, 
	PRIMARY KEY (domain_id, key_hash, target_hash), 
	FOREIGN KEY(domain_id) REFERENCES dqs_domains (id)
);
INSERT INTO "dqs_rejections" VALUES(1,'c759e13a84749c97f085fe5210db9ad0','ba9e6d57f7f056dc6c18ea406aaafed7','Nashvile','Nashville');
CREATE TABLE dqs_relations (
	domain_id INTEGER NOT NULL, 
	key_hash VARCHAR(32) NOT NULL, 
	term TEXT NOT NULL, 
	replacement TEXT NOT NULL, 
	suffix BOOLEAN NOT NULL, 
	PRIMARY KEY (domain_id, key_hash), 
	FOREIGN KEY(domain_id) REFERENCES dqs_domains (id)
);
INSERT INTO "dqs_relations" VALUES(1,'d57401ad8d9d9cffea93c5f8d4ae2333','Saint','St.',0);
CREATE TABLE dqs_rewrites (
	domain_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	pattern TEXT NOT NULL, 
	replacement TEXT NOT NULL, 
	PRIMARY KEY (domain_id, position), 
	FOREIGN KEY(domain_id) REFERENCES dqs_domains (id)
);
INSERT INTO "dqs_rewrites" VALUES(1,0,'ward',' \(\d+\)$','');
CREATE TABLE dqs_rules (
	domain_id INTEGER NOT NULL, 
	name_hash VARCHAR(32) NOT NULL, 
	name TEXT NOT NULL, 
	text TEXT NOT NULL, 
	PRIMARY KEY (domain_id, name_hash), 
	FOREIGN KEY(domain_id) REFERENCES dqs_domains (id)
);
INSERT INTO "dqs_rules" VALUES(3,'e0a31a29d910268d15c3f35e2adb3107','short','length <= 8');
CREATE TABLE dqs_runs (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	job VARCHAR(32) NOT NULL, 
	started_at DATETIME NOT NULL, 
	seconds DOUBLE NOT NULL, 
	run_by TEXT NOT NULL, 
	source TEXT NOT NULL, 
	kb TEXT, 
	content_hash VARCHAR(64), 
	release VARCHAR(32) NOT NULL, 
	outcome VARCHAR(16) NOT NULL, 
	options TEXT NOT NULL, 
	counts TEXT NOT NULL
);
INSERT INTO "dqs_runs" VALUES(1,'cleanse','2026-12-31 19:40:47.000000',0.99,'steward','data in Python','shop@1','5869d6137965160d45b1523fbf2e0a50de89027c50e9b49b34712cc69ef09230','0.1.0','done','{"map": {"c": "city"}, "propose": true}','{"records": {"Correct": 0, "Corrected": 0, "New": 3, "Suggested": 1, "Invalid": 0}, "columns": {"c": {"Correct": 0, "Corrected": 0, "New": 3, "Suggested": 1, "Invalid": 0}}, "spacing_only": {"records": 0, "columns": {"c": 0}}}');
CREATE TABLE dqs_schema (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT dqs_schema_pkc PRIMARY KEY (version_num)
);
INSERT INTO "dqs_schema" VALUES('0006');
CREATE TABLE dqs_tracked_tables (
	id INTEGER NOT NULL, 
	kb_id INTEGER NOT NULL, 
	name_hash VARCHAR(32) NOT NULL, 
	name TEXT NOT NULL, 
	key_column TEXT NOT NULL, 
	other_key_column TEXT, 
	sample TEXT NOT NULL, 
	other_sample TEXT NOT NULL, 
	PRIMARY KEY (id), 
	CONSTRAINT dqs_tracked_tables_name UNIQUE (kb_id, name_hash), 
	FOREIGN KEY(kb_id) REFERENCES dqs_knowledge_bases (id)
);
INSERT INTO "dqs_tracked_tables" VALUES(1,1,'4624c5cb0b969be2787354950070f297','people','Id',NULL,'{"1": "9bdee720", "2": "9bdee720", "3": "8333cb1f"}','{}');
CREATE TABLE dqs_values (
	domain_id INTEGER NOT NULL, 
	key_hash VARCHAR(32) NOT NULL, 
	group_hash VARCHAR(32) NOT NULL, 
	text TEXT NOT NULL, 
	kind VARCHAR(16) NOT NULL, 
	target TEXT, search_key BLOB, sort_key BLOB, 
	PRIMARY KEY (domain_id, key_hash), 
	FOREIGN KEY(domain_id) REFERENCES dqs_domains (id)
);
INSERT INTO "dqs_values" VALUES(1,'214989ae340a7591bce90db8944d36e7','7ef5e079e475f571f2c5962d328423d9','Quebec City','synonym','Québec',X'7175656265632063697479',NULL);
INSERT INTO "dqs_values" VALUES(1,'7ef5e079e475f571f2c5962d328423d9','7ef5e079e475f571f2c5962d328423d9','Québec','leading',NULL,X'717565626563',X'7175C3A9626563005175C3A9626563');
INSERT INTO "dqs_values" VALUES(1,'ba9e6d57f7f056dc6c18ea406aaafed7','ba9e6d57f7f056dc6c18ea406aaafed7','Nashville','leading',NULL,X'6E61736876696C6C65',X'6E61736876696C6C65004E61736876696C6C65');
INSERT INTO "dqs_values" VALUES(1,'b90c918554ae5962b4c52b31453d3ff1','7ef5e079e475f571f2c5962d328423d9','Kebek','error','Québec',X'6B6562656B',NULL);
INSERT INTO "dqs_values" VALUES(1,'956fc4e799296e69292248bce786e24f','956fc4e799296e69292248bce786e24f','N/A','placeholder',NULL,X'6E2F61',X'6E2F61004E2F41');
INSERT INTO "dqs_values" VALUES(2,'2ec07012f326d10e36bfeac6339fa372','2ec07012f326d10e36bfeac6339fa372','TN','leading',NULL,X'746E',X'746E00544E');
INSERT INTO "dqs_values" VALUES(2,'341e6d793cc25b57fea63aeb0ce02997','2ec07012f326d10e36bfeac6339fa372','Tennessee','synonym','TN',X'74656E6E6573736565',NULL);
INSERT INTO "dqs_values" VALUES(2,'b6e23b499b199bfe2bcefe89a9312d18','b6e23b499b199bfe2bcefe89a9312d18','QC','leading',NULL,X'7163',X'7163005143');
INSERT INTO "dqs_values" VALUES(3,'705e74aca6cd35d92a9869fb25641af2','705e74aca6cd35d92a9869fb25641af2','LONG-EXCEPTION','leading',NULL,X'6C6F6E672D657863657074696F6E',X'6C6F6E672D657863657074696F6E004C4F4E472D455843455054494F4E');
INSERT INTO "dqs_values" VALUES(1,'9fc63a2d20b2409445fe40e954766a5a','9fc63a2d20b2409445fe40e954766a5a','Memphis','leading',NULL,X'6D656D70686973',X'6D656D70686973004D656D70686973');
INSERT INTO "dqs_values" VALUES(1,'4066bd7af54ef8ab3e1e8f18311c828c','4066bd7af54ef8ab3e1e8f18311c828c','Draft only','leading',NULL,X'6472616674206F6E6C79',X'6472616674206F6E6C79004472616674206F6E6C79');
CREATE TABLE dqs_versions (
	kb_id INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	published_at DATETIME NOT NULL, 
	published_by TEXT NOT NULL, 
	message TEXT NOT NULL, 
	format INTEGER NOT NULL, 
	content_hash VARCHAR(64) NOT NULL, 
	snapshot BLOB NOT NULL, 
	PRIMARY KEY (kb_id, number), 
	FOREIGN KEY(kb_id) REFERENCES dqs_knowledge_bases (id)
);
INSERT INTO "dqs_versions" VALUES(1,1,'2026-12-31 19:40:46.000000','steward','The first lists',1,'5869d6137965160d45b1523fbf2e0a50de89027c50e9b49b34712cc69ef09230',X'785E6D90CF6AC3300CC65F25E81CF6E736C276183D0E0A611D3B94525C5B24A6AE1C6C3925843CD09E632F3639DDD6C0E68B6DE9A74FD23782C1A883EDD87A820ADE5B0C589CB130E86C8F014A30FEA42C45A846D096877C4764B6D4CC3195D8EFB50F013543757F733795D02B9770CE62083EE4C70B1EF0280DEAF4F971400D42395446547276AD62DB5BE7102A4ACE95BFD8FC15B6734A63EB9D9191327FFB7C21251507F2349C72B84ED24517AB79CC6BAB4928ED8D888F1092CB936DB7105B1F58F673480DB7C5E353F100BB9DE82D96D32AE23E2245CBE206541C1266B5AEF534CB2DE180CDC5C4B75791E5A113E29BCC359115FFA94974247FCE4596C4356BB23157FB1616D5AB1F6F36EBFF76DF2011C688B9A910533E5FCBD2A6B8');
INSERT INTO "dqs_versions" VALUES(1,2,'2026-12-31 19:40:49.000000','steward','Places, and a review',1,'0ed7d09189866d7f72090edf2cd50aa9abe9d1bdefb8b1479f33589a3f354fdc',X'785E7553D18ED33010FC9568C5038870C01BAAE0015527740272542D02A9A94EAEB334A68E1DADED96EAD40FE23BF831769D542D1CE425893DEB9D991DDF83F65DEF83891860720FBD551AE58397D7C6A968BCE38DE5122A15DA9DB116A1844505AB7209B3F4EBE71A352FCCA6B05A95D061B746123C68130FBC11A28A08ABE3B184068326D3CB8930812F2D12167B2C1AB46687C4D8C677CA4837EE2ED5FC26FC8EFA0107A170A6238D09ED05D5391F1319338F57507E5336E080D9D32093D5EC15358C28EAFA715D374FEBFAC923FECD2202C668DC26F35029FA3BED8998054C5E5EBD601D3B65D360161279928FF7B8C62D8B3A19C2288BAAE15364F723767D6BB8C2256B2F998F0BA7AAFCCBA57906ADB70DBBC2E5D5F3B743296F8583F3EED0C9F22C71535D4CB353E7CEE2B4F64D9E21253BCA0DAD2771C4A2DBC4B678FDA678F540AB5601EF023ACE020F042691129690DCD6F9BD4CEC64C31F165CC8FC705BBD7B76FD757AFD6971735B8D94854EDF7A97F95C3A4BB81982F079CEBCE2A167C488949A21377FD59CB918C753300DFC8F0BE7713497A3FA0FF316E81C8680D29411477E4AC01FDAA630061E3C89FF9C87DE5BA3CD307167366DB4399A5B14DF6F24459DEA73A8F22CD87E794992449F5C9C2EDF80E36FD1DA2A59');
CREATE INDEX dqs_values_group ON dqs_values (domain_id, group_hash);
CREATE INDEX dqs_values_order ON dqs_values (domain_id, sort_key);
CREATE INDEX dqs_candidates_order ON dqs_candidates (kb_id, is_open, place);
CREATE INDEX dqs_candidates_domain_order ON dqs_candidates (kb_id, domain_hash, is_open, place);
CREATE INDEX dqs_candidates_state ON dqs_candidates (kb_id, decided, is_open);
CREATE INDEX dqs_candidates_spelling ON dqs_candidates (value_hash);
CREATE INDEX dqs_candidates_target ON dqs_candidates (target_hash);
CREATE INDEX dqs_decisions_order ON dqs_decisions (kb_id, batch DESC, candidate_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('dqs_candidates',4);
INSERT INTO "sqlite_sequence" VALUES('dqs_runs',1);
INSERT INTO "sqlite_sequence" VALUES('dqs_pair_decisions',2);
COMMIT;
