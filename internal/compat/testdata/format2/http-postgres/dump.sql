--
-- PostgreSQL database dump
--


-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: fixture_job_schema; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA fixture_job_schema;


--
-- Name: fixture_schema; Type: SCHEMA; Schema: -; Owner: -
--



--
-- Name: river_job_state; Type: TYPE; Schema: fixture_job_schema; Owner: -
--

CREATE TYPE fixture_job_schema.river_job_state AS ENUM (
    'available',
    'cancelled',
    'completed',
    'discarded',
    'pending',
    'retryable',
    'running',
    'scheduled'
);


--
-- Name: river_job_state_in_bitmask(bit, fixture_job_schema.river_job_state); Type: FUNCTION; Schema: fixture_job_schema; Owner: -
--

CREATE FUNCTION fixture_job_schema.river_job_state_in_bitmask(bitmask bit, state fixture_job_schema.river_job_state) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT CASE state
        WHEN 'available' THEN get_bit(bitmask, 7)
        WHEN 'cancelled' THEN get_bit(bitmask, 6)
        WHEN 'completed' THEN get_bit(bitmask, 5)
        WHEN 'discarded' THEN get_bit(bitmask, 4)
        WHEN 'pending'   THEN get_bit(bitmask, 3)
        WHEN 'retryable' THEN get_bit(bitmask, 2)
        WHEN 'running'   THEN get_bit(bitmask, 1)
        WHEN 'scheduled' THEN get_bit(bitmask, 0)
        ELSE 0
    END = 1;
$$;


--
-- Name: helve_outdated(); Type: FUNCTION; Schema: fixture_schema; Owner: -
--

CREATE FUNCTION fixture_schema.helve_outdated() RETURNS boolean
    LANGUAGE plpgsql IMMUTABLE
    AS $$
BEGIN
	RAISE EXCEPTION 'the database now has storage format 2, which this version of Helve cannot use; upgrade this process';
END $$;


--
-- Name: helve_outdated_record(); Type: FUNCTION; Schema: fixture_schema; Owner: -
--

CREATE FUNCTION fixture_schema.helve_outdated_record() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
	PERFORM helve_outdated();
END $$;


--
-- Name: helve_require(boolean, text); Type: FUNCTION; Schema: fixture_schema; Owner: -
--

CREATE FUNCTION fixture_schema.helve_require(holds boolean, code text) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
BEGIN
	IF holds THEN
		RETURN TRUE;
	END IF;
	RAISE EXCEPTION 'helve: another change came first, so this one will be made again' USING ERRCODE = code;
END $$;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: river_job; Type: TABLE; Schema: fixture_job_schema; Owner: -
--

CREATE TABLE fixture_job_schema.river_job (
    id bigint NOT NULL,
    state fixture_job_schema.river_job_state DEFAULT 'available'::fixture_job_schema.river_job_state NOT NULL,
    attempt smallint DEFAULT 0 NOT NULL,
    max_attempts smallint DEFAULT 25 NOT NULL,
    attempted_at timestamp with time zone,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    finalized_at timestamp with time zone,
    scheduled_at timestamp with time zone DEFAULT now() NOT NULL,
    priority smallint DEFAULT 1 NOT NULL,
    args jsonb NOT NULL,
    attempted_by text[],
    errors jsonb[],
    kind text NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    queue text DEFAULT 'default'::text NOT NULL,
    tags character varying(255)[] DEFAULT '{}'::character varying[] NOT NULL,
    unique_key bytea,
    unique_states bit(8),
    CONSTRAINT finalized_or_finalized_at_null CHECK ((((finalized_at IS NULL) AND (state <> ALL (ARRAY['cancelled'::fixture_job_schema.river_job_state, 'completed'::fixture_job_schema.river_job_state, 'discarded'::fixture_job_schema.river_job_state]))) OR ((finalized_at IS NOT NULL) AND (state = ANY (ARRAY['cancelled'::fixture_job_schema.river_job_state, 'completed'::fixture_job_schema.river_job_state, 'discarded'::fixture_job_schema.river_job_state]))))),
    CONSTRAINT kind_length CHECK (((char_length(kind) > 0) AND (char_length(kind) < 128))),
    CONSTRAINT max_attempts_is_positive CHECK ((max_attempts > 0)),
    CONSTRAINT priority_in_range CHECK (((priority >= 1) AND (priority <= 4))),
    CONSTRAINT queue_length CHECK (((char_length(queue) > 0) AND (char_length(queue) < 128)))
);


--
-- Name: river_job_id_seq; Type: SEQUENCE; Schema: fixture_job_schema; Owner: -
--

CREATE SEQUENCE fixture_job_schema.river_job_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: river_job_id_seq; Type: SEQUENCE OWNED BY; Schema: fixture_job_schema; Owner: -
--

ALTER SEQUENCE fixture_job_schema.river_job_id_seq OWNED BY fixture_job_schema.river_job.id;


--
-- Name: river_leader; Type: TABLE; Schema: fixture_job_schema; Owner: -
--

CREATE UNLOGGED TABLE fixture_job_schema.river_leader (
    elected_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    leader_id text NOT NULL,
    name text DEFAULT 'default'::text NOT NULL,
    CONSTRAINT leader_id_length CHECK (((char_length(leader_id) > 0) AND (char_length(leader_id) < 128))),
    CONSTRAINT name_length CHECK ((name = 'default'::text))
);


--
-- Name: river_migration; Type: TABLE; Schema: fixture_job_schema; Owner: -
--

CREATE TABLE fixture_job_schema.river_migration (
    line text NOT NULL,
    version bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT line_length CHECK (((char_length(line) > 0) AND (char_length(line) < 128))),
    CONSTRAINT version_gte_1 CHECK ((version >= 1))
);


--
-- Name: river_notification; Type: TABLE; Schema: fixture_job_schema; Owner: -
--

CREATE TABLE fixture_job_schema.river_notification (
    id bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    payload text NOT NULL,
    topic text NOT NULL,
    CONSTRAINT topic_length CHECK (((length(topic) > 0) AND (length(topic) < 128)))
);


--
-- Name: river_notification_id_seq; Type: SEQUENCE; Schema: fixture_job_schema; Owner: -
--

CREATE SEQUENCE fixture_job_schema.river_notification_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: river_notification_id_seq; Type: SEQUENCE OWNED BY; Schema: fixture_job_schema; Owner: -
--

ALTER SEQUENCE fixture_job_schema.river_notification_id_seq OWNED BY fixture_job_schema.river_notification.id;


--
-- Name: river_queue; Type: TABLE; Schema: fixture_job_schema; Owner: -
--

CREATE TABLE fixture_job_schema.river_queue (
    name text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    paused_at timestamp with time zone,
    updated_at timestamp with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL
);


--
-- Name: helve_access_tokens; Type: TABLE; Schema: fixture_schema; Owner: -
--

CREATE TABLE fixture_schema.helve_access_tokens (
    id text NOT NULL,
    hash text NOT NULL,
    principal text NOT NULL,
    parent text NOT NULL,
    expires_at bigint NOT NULL,
    generation bigint NOT NULL,
    sealed bytea NOT NULL
);


--
-- Name: helve_audit; Type: TABLE; Schema: fixture_schema; Owner: -
--

CREATE TABLE fixture_schema.helve_audit (
    seq bigint NOT NULL,
    at bigint NOT NULL,
    kind text NOT NULL,
    outcome text NOT NULL,
    actor text NOT NULL,
    principal text NOT NULL,
    tool text NOT NULL,
    risk text NOT NULL,
    operation text NOT NULL,
    conversation text NOT NULL,
    call_id text NOT NULL,
    arguments text NOT NULL,
    detail text NOT NULL,
    repairs bigint NOT NULL,
    duration bigint NOT NULL,
    mac text NOT NULL,
    generation bigint,
    seal text DEFAULT ''::text NOT NULL
);


--
-- Name: helve_connections; Type: TABLE; Schema: fixture_schema; Owner: -
--

CREATE TABLE fixture_schema.helve_connections (
    id text NOT NULL,
    hash text NOT NULL,
    principal text NOT NULL,
    parent text NOT NULL,
    expires_at bigint NOT NULL,
    generation bigint NOT NULL,
    sealed bytea NOT NULL
);


--
-- Name: helve_grants; Type: TABLE; Schema: fixture_schema; Owner: -
--

CREATE TABLE fixture_schema.helve_grants (
    id text NOT NULL,
    hash text NOT NULL,
    principal text NOT NULL,
    parent text NOT NULL,
    expires_at bigint NOT NULL,
    generation bigint NOT NULL,
    sealed bytea NOT NULL
);


--
-- Name: helve_idempotency_keys; Type: TABLE; Schema: fixture_schema; Owner: -
--

CREATE TABLE fixture_schema.helve_idempotency_keys (
    digest text NOT NULL,
    operation text NOT NULL
);


--
-- Name: helve_journal; Type: TABLE; Schema: fixture_schema; Owner: -
--

CREATE TABLE fixture_schema.helve_journal (
    id bigint NOT NULL,
    at bigint NOT NULL,
    kind text NOT NULL,
    outcome text NOT NULL,
    actor text NOT NULL,
    principal text NOT NULL,
    tool text NOT NULL,
    risk text NOT NULL,
    operation text NOT NULL,
    conversation text NOT NULL,
    call_id text NOT NULL,
    arguments text NOT NULL,
    detail text NOT NULL,
    repairs bigint NOT NULL,
    duration bigint NOT NULL,
    mac text NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='10000', vacuum_truncate=off);


--
-- Name: helve_journal_id_seq; Type: SEQUENCE; Schema: fixture_schema; Owner: -
--

ALTER TABLE fixture_schema.helve_journal ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME fixture_schema.helve_journal_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: helve_meta; Type: TABLE; Schema: fixture_schema; Owner: -
--

CREATE TABLE fixture_schema.helve_meta (
    name text NOT NULL,
    value text NOT NULL
);


--
-- Name: helve_operations; Type: VIEW; Schema: fixture_schema; Owner: -
--

CREATE VIEW fixture_schema.helve_operations AS
 SELECT f.seq,
    f.id,
    f.state,
    f.principal,
    f.via,
    f.tool,
    f.conversation,
    f.digest,
    f.updated_at,
    f.due_at,
    f.queued_at,
    f.progress,
    f.document,
    f.sealed_call,
    f.sealed_end
   FROM ( SELECT (0)::bigint AS seq,
            ''::text AS id,
            ''::text AS state,
            ''::text AS principal,
            ''::text AS via,
            ''::text AS tool,
            ''::text AS conversation,
            ''::text AS digest,
            (0)::bigint AS updated_at,
            (0)::bigint AS due_at,
            (0)::bigint AS queued_at,
            ''::text AS progress,
            ''::text AS document,
            ''::text AS sealed_call,
            ''::text AS sealed_end) f
  WHERE fixture_schema.helve_outdated();


--
-- Name: helve_ops; Type: TABLE; Schema: fixture_schema; Owner: -
--

CREATE TABLE fixture_schema.helve_ops (
    seq bigint NOT NULL,
    id text NOT NULL,
    version bigint NOT NULL,
    state text NOT NULL,
    principal text NOT NULL,
    via text NOT NULL,
    tool text NOT NULL,
    conversation text NOT NULL,
    tenant text NOT NULL,
    approvers text NOT NULL,
    digest text NOT NULL,
    slot text NOT NULL,
    claim bigint NOT NULL,
    size bigint NOT NULL,
    updated_at bigint NOT NULL,
    due_at bigint NOT NULL,
    queued_at bigint NOT NULL,
    progress text NOT NULL,
    generation bigint NOT NULL,
    sealed bytea NOT NULL
);


--
-- Name: helve_ops_seq_seq; Type: SEQUENCE; Schema: fixture_schema; Owner: -
--

ALTER TABLE fixture_schema.helve_ops ALTER COLUMN seq ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME fixture_schema.helve_ops_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: helve_parts; Type: TABLE; Schema: fixture_schema; Owner: -
--

CREATE TABLE fixture_schema.helve_parts (
    seq bigint NOT NULL,
    operation text NOT NULL,
    name text NOT NULL,
    generation bigint NOT NULL,
    sealed bytea NOT NULL
);


--
-- Name: helve_parts_seq_seq; Type: SEQUENCE; Schema: fixture_schema; Owner: -
--

ALTER TABLE fixture_schema.helve_parts ALTER COLUMN seq ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME fixture_schema.helve_parts_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: helve_sessions; Type: TABLE; Schema: fixture_schema; Owner: -
--

CREATE TABLE fixture_schema.helve_sessions (
    id text NOT NULL,
    hash text NOT NULL,
    principal text NOT NULL,
    parent text NOT NULL,
    expires_at bigint NOT NULL,
    generation bigint NOT NULL,
    sealed bytea NOT NULL
);


--
-- Name: helve_tokens; Type: VIEW; Schema: fixture_schema; Owner: -
--

CREATE VIEW fixture_schema.helve_tokens AS
 SELECT f.id,
    f.hash,
    f.kind,
    f.parent,
    f.principal,
    f.role,
    f.label,
    f.selector,
    f.created_at,
    f.expires_at,
    f.revoked_at
   FROM ( SELECT ''::text AS id,
            ''::text AS hash,
            ''::text AS kind,
            ''::text AS parent,
            ''::text AS principal,
            ''::text AS role,
            ''::text AS label,
            ''::text AS selector,
            (0)::bigint AS created_at,
            (0)::bigint AS expires_at,
            (0)::bigint AS revoked_at) f
  WHERE fixture_schema.helve_outdated();


--
-- Name: helve_usage; Type: TABLE; Schema: fixture_schema; Owner: -
--

CREATE TABLE fixture_schema.helve_usage (
    hour bigint NOT NULL,
    tool text NOT NULL,
    calls bigint NOT NULL,
    failures bigint NOT NULL,
    repairs bigint NOT NULL,
    runs bigint NOT NULL,
    duration bigint NOT NULL
);


--
-- Name: river_job id; Type: DEFAULT; Schema: fixture_job_schema; Owner: -
--

ALTER TABLE ONLY fixture_job_schema.river_job ALTER COLUMN id SET DEFAULT nextval('fixture_job_schema.river_job_id_seq'::regclass);


--
-- Name: river_notification id; Type: DEFAULT; Schema: fixture_job_schema; Owner: -
--

ALTER TABLE ONLY fixture_job_schema.river_notification ALTER COLUMN id SET DEFAULT nextval('fixture_job_schema.river_notification_id_seq'::regclass);


--
-- Data for Name: river_job; Type: TABLE DATA; Schema: fixture_job_schema; Owner: -
--



--
-- Data for Name: river_leader; Type: TABLE DATA; Schema: fixture_job_schema; Owner: -
--



--
-- Data for Name: river_migration; Type: TABLE DATA; Schema: fixture_job_schema; Owner: -
--

INSERT INTO fixture_job_schema.river_migration VALUES ('main', 1, '2026-12-31 08:13:09.872864+00');
INSERT INTO fixture_job_schema.river_migration VALUES ('main', 2, '2026-12-31 08:13:09.877548+00');
INSERT INTO fixture_job_schema.river_migration VALUES ('main', 3, '2026-12-31 08:13:09.902832+00');
INSERT INTO fixture_job_schema.river_migration VALUES ('main', 4, '2026-12-31 08:13:09.905874+00');
INSERT INTO fixture_job_schema.river_migration VALUES ('main', 5, '2026-12-31 08:13:09.912816+00');
INSERT INTO fixture_job_schema.river_migration VALUES ('main', 6, '2026-12-31 08:13:09.929147+00');
INSERT INTO fixture_job_schema.river_migration VALUES ('main', 7, '2026-12-31 08:13:09.932326+00');
INSERT INTO fixture_job_schema.river_migration VALUES ('main', 8, '2026-12-31 08:13:09.940839+00');


--
-- Data for Name: river_notification; Type: TABLE DATA; Schema: fixture_job_schema; Owner: -
--



--
-- Data for Name: river_queue; Type: TABLE DATA; Schema: fixture_job_schema; Owner: -
--

INSERT INTO fixture_job_schema.river_queue VALUES ('operations', '2026-12-31 08:13:09.971147+00', '{}', NULL, '2026-12-31 08:13:09.971147+00');
INSERT INTO fixture_job_schema.river_queue VALUES ('notifications', '2026-12-31 08:13:09.973172+00', '{}', NULL, '2026-12-31 08:13:09.973172+00');
INSERT INTO fixture_job_schema.river_queue VALUES ('news', '2026-12-31 08:13:09.976652+00', '{}', NULL, '2026-12-31 08:13:09.976652+00');


--
-- Data for Name: helve_access_tokens; Type: TABLE DATA; Schema: fixture_schema; Owner: -
--

INSERT INTO fixture_schema.helve_access_tokens VALUES ('tok_ttyuf3ppy4io', '5f01d50bde617828076f929d1e30e543f5b276da44ca7dcd14aacf26dc44c39c', 'carol@example.com', '', 0, 1, '\x4b5385d3800f2bd74eb5ae3f165a3ce1489713d88d5cba6e81b7fd14f4c1488df2715edfeda4817b348ffa5dbf6cdb66bc9303c048717d212b8c7c06f1e0ca167df9de5305b19bf482266ebcd30b98a418f645a4f6b782833277aebb12aa3f569f9d3dbd200de49e5640269e2b9a76c95b3e55408322d01705ca76e0c67dcb74a8486f029e000573de275b63a27b43dbf90976c4e014');
INSERT INTO fixture_schema.helve_access_tokens VALUES ('tok_fnelcy6ruacg', '8290776ab69c33aac2c0070366d423b7073c3c33a348b551321b10dbdb0ec570', 'carol@example.com', '', 9682704789967574, 1, '\xbd9319a1f08cfc1deb2ffd9edd0957bfcf3d98321ccc992e20728fe67ad0cd6fa3375418d9aae26c467b3e8ad7f2d4e49cca32ea8a76466d297ad9869ab77600dfdb484b5f22945d5ec9d71218b25fc8f2a30d809289a64a07cf5288e9e063025974b4947f7e23');
INSERT INTO fixture_schema.helve_access_tokens VALUES ('tok_6yan4l64kvug', 'c74c7ceec29823ff26522061501a5b12186f24b07195fc6436998c8fa1bf75a8', 'ann@example.com', '', 0, 1, '\xa5da585364b801f46f4478044fde508b0931ca67006d1aff37b5501058a77e435277b2e8c4b66c3e08f1d9187d0221685b90660e3953b844aea72f0f4b85500035635ca0403bccc56d03c7e6a785be4728d342093ab8d8d2c2f19a724b979b9ec548ea689d8a923e551f809d51e1964920b9ca605a290a43c2a9e64bd876f65bc2fad877f0c8e2b8b3ef2e7dba3f9acb8378ea07f7');
INSERT INTO fixture_schema.helve_access_tokens VALUES ('tok_tn4t37xbbbvq', 'd8de055874dfd26d1f29ba1c00bcb4321088cb2f24cf5230ff8898bcc0c39d02', 'ann@example.com', '', 9682704789978739, 1, '\x46163c52e7d33eb0af526591ebeca113604ab7b1260113a7ca69c30aa970c68b6e0edb0a55ad4d714b3ecfdf6bb54eac43fd2795d69c3e8d5ba8dc3abda53f0ac65ae8912bcae3d72b06dea30dc8df2d3f0c749894e2bfaadc73774700dbcf22529e43aa2c91');
INSERT INTO fixture_schema.helve_access_tokens VALUES ('tok_vpy6xzbjomb5', '9aa512142164895d6508f34cf113b49873441efb5810df7315e46e44b661c1c1', 'bob@example.com', '', 0, 1, '\x91427779609a4847beffcf81aedd73fa9957c99df5f18305e672b8ed310057d9a061e6e326ab014cfd6676948b18ef25e6e473e8fe3b986159a9ac1836ab783891e9bafc21b2b8da36042f1c5bfadae107462650a36a84cdc8448f05da21186bdfd05fea177f0d200681d00d32b3bedb07baf2d068fbe08f648f3ccfb3094f3e46ef395bb3f620d3e45cb56a8070037354e3bfd2fd1c78aec0');
INSERT INTO fixture_schema.helve_access_tokens VALUES ('tok_rh5fdoutuju6', 'b88e44f7bb8cfcf37a454ab9e89f06d65a3e119d3fd2d92bf4d58cc1329de5ca', 'bob@example.com', '', 9682704789992699, 1, '\x664376b50dfe7105977540e4f99633f54fe91596955f417d1202a45d2b7368af057ffaa67b703319e4578b7fcf16f297a671e19026926e71d5ca77e25b730b3e7adcaff5625bd4e9b822d99cfffac7fbebe7887de044ac63045c61c352a028634c99faa2c43a1e5a7e');


--
-- Data for Name: helve_audit; Type: TABLE DATA; Schema: fixture_schema; Owner: -
--

INSERT INTO fixture_schema.helve_audit VALUES (1, 1798704789953354, 'note', 'ok', 'operator', 'operator', '', '', '', '', '', '', 'created tok_ttyuf3ppy4io, a token for carol@example.com as admin', 0, 0, 'f888a574b8659ec2c4386df98fe27152a89bdd5fcb76a32e284044dbd7e899bb', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (2, 1798704789961518, 'note', 'ok', 'operator', 'operator', '', '', '', '', '', '', 'revoked tok_ttyuf3ppy4io', 0, 0, '17ce7cfed1bf271a84b98a46c4f73e4c130dca8397223d4bc6882aba4a619008', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (3, 1798704789967592, 'note', 'ok', 'operator', 'operator', '', '', '', '', '', '', 'created tok_fnelcy6ruacg, a token for carol@example.com as admin', 0, 0, 'cbb71601afa823ffc10439da520e50c156b2d082e09d052d263ce2cb2cf6ace7', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (4, 1798704789968751, 'note', 'ok', 'carol@example.com via tok_fnelcy6ruacg', 'carol@example.com', '', '', '', '', '', '', 'signed in to the console', 0, 0, '0234158be0272b515a4d601afd81e46f491e0ff62973826300ca22c33326987d', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (5, 1798704789971688, 'note', 'ok', 'operator', 'operator', '', '', '', '', '', '', 'created tok_6yan4l64kvug, a token for ann@example.com as user', 0, 0, 'f252c2f3cc7be88535838501d700ce15f3e8cd54408a7eabf519e6e33a6e72df', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (6, 1798704789972595, 'note', 'ok', 'operator', 'operator', '', '', '', '', '', '', 'revoked tok_6yan4l64kvug', 0, 0, 'e4ca3b33025737fffb2f768b202ead263ec562b088a716f3b2f56c21ddc87286', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (7, 1798704789978756, 'note', 'ok', 'operator', 'operator', '', '', '', '', '', '', 'created tok_tn4t37xbbbvq, a token for ann@example.com as user', 0, 0, '56a71643ac2084c34605a9bf63dea5fc72509ea9bdb9b52cfd261e00c03ec961', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (8, 1798704789982531, 'note', 'ok', 'ann@example.com via tok_tn4t37xbbbvq', 'ann@example.com', '', '', '', '', '', '', 'signed in to the console', 0, 0, '57706e810ee42f9bbd8995b2911b6abdb62e74ad7795885c54990ba99b7e4555', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (9, 1798704789985499, 'note', 'ok', 'operator', 'operator', '', '', '', '', '', '', 'created tok_vpy6xzbjomb5, a token for bob@example.com as approver', 0, 0, 'c49db524b60fe12d9f74d1bc8ca1625113fc0f2fa01412b45f7e2a058de6a5ee', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (10, 1798704789989843, 'note', 'ok', 'operator', 'operator', '', '', '', '', '', '', 'revoked tok_vpy6xzbjomb5', 0, 0, '275d2e195e9c570cd8851b8f758e2d00e7212d7e2298c73d97cc25837175b614', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (11, 1798704789992714, 'note', 'ok', 'operator', 'operator', '', '', '', '', '', '', 'created tok_rh5fdoutuju6, a token for bob@example.com as approver', 0, 0, '7b9a1aeed0a8f247c075118eb2cfe892adf9499286e10f8c08edc426d2574feb', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (12, 1798704789993448, 'note', 'ok', 'bob@example.com via tok_rh5fdoutuju6', 'bob@example.com', '', '', '', '', '', '', 'signed in to the console', 0, 0, 'f2cf5c784e5c137af0a7990d1e17c0ae98a6b97e5847714089cdc7667e6c93ea', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (13, 1798704789994644, 'call', 'ok', 'bob@example.com via tok_rh5fdoutuju6', 'bob@example.com', 'find_customers', 'R1', '', 'conversation-2', '', '{"text":"Bob Quillfeather of 12 Larkspur Lane"}', '', 0, 185, '56f0ddbac9f4e9e29c8df0b94a4d108122aae4f5073459fdfa04a6a527250dc9', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (14, 1798704789998407, 'call', 'pending', 'bob@example.com via tok_rh5fdoutuju6', 'bob@example.com', 'place_order', 'R3', 'op_png5opdqnqrguiftswyj', 'conversation-2', 'call_lamp', '{"X-Tenant":"north","notify":["mail","sms"],"item":"lamp","recipient":"Bob Quillfeather of 12 Larkspur Lane","note":"<é>","cents":9007199254740993,"pin":"[secret]"}', '', 0, 0, 'fdeb337d30c15ba163fa37de590ec7ab163e72f476647639271776df17805d47', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (15, 1798704790003022, 'decision', 'approved', 'bob@example.com via tok_rh5fdoutuju6', 'bob@example.com', 'place_order', 'R3', 'op_png5opdqnqrguiftswyj', 'conversation-2', '', '', '', 0, 0, '1e8ee32c50e849be45ac61a1e63e7b1cba37e347206460f91ca9ddd64ac5e08f', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (16, 1798704790014805, 'run', 'running', '', 'bob@example.com', 'place_order', 'R3', 'op_png5opdqnqrguiftswyj', 'conversation-2', '', '', '', 0, 0, 'e752d77d1113b5a81a8caba7673e37e2d87bd4a543087e4c579876bfa014778c', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (17, 1798704790020113, 'run', 'succeeded', '', 'bob@example.com', 'place_order', 'R3', 'op_png5opdqnqrguiftswyj', 'conversation-2', '', '', '', 0, 366, '8f54a820df64ff4a1f758ae601ead5e241a4b10af6ebc0a2db21b7891c80c325', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (18, 1798704790023841, 'call', 'pending', 'bob@example.com via tok_rh5fdoutuju6', 'bob@example.com', 'place_order', 'R3', 'op_png5oqh2m3qnlhpi5w4b', 'conversation-2', 'call_piano', '{"X-Tenant":"north","notify":["mail","sms"],"item":"piano","recipient":"Bob Quillfeather of 12 Larkspur Lane","note":"<é>","cents":9007199254740993,"pin":"[secret]"}', '', 0, 0, '577e3c8ad635f7799482261ce266ac56a1abbccc25d9d9b589c0b76d6bb01087', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (19, 1798704790028048, 'decision', 'denied', 'bob@example.com via tok_rh5fdoutuju6', 'bob@example.com', 'place_order', 'R3', 'op_png5oqh2m3qnlhpi5w4b', 'conversation-2', '', '', 'denied by bob@example.com: too large for Bob Quillfeather of 12 Larkspur Lane', 0, 0, '82647263d9e15eaaed95a7f518f37a0bcf141adfc1643f5b0c0f220002fba1d9', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (20, 1798704790031045, 'call', 'pending', 'bob@example.com via tok_rh5fdoutuju6', 'bob@example.com', 'place_order', 'R3', 'op_png5oq6bwrz7lt375hvs', 'conversation-2', 'call_sold-out', '{"X-Tenant":"north","notify":["mail","sms"],"item":"sold-out","recipient":"Bob Quillfeather of 12 Larkspur Lane","note":"<é>","cents":9007199254740993,"pin":"[secret]"}', '', 0, 0, 'cb0753de900374413bee70f1525ed84136e2f148e05af8285c98acb7b83fca8f', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (21, 1798704790039392, 'decision', 'approved', 'bob@example.com via tok_rh5fdoutuju6', 'bob@example.com', 'place_order', 'R3', 'op_png5oq6bwrz7lt375hvs', 'conversation-2', '', '', '', 0, 0, 'f3402bf032b71811aed4d84190a844ac2365285ca33ae12fcf709bce8e26a552', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (22, 1798704790042242, 'run', 'running', '', 'bob@example.com', 'place_order', 'R3', 'op_png5oq6bwrz7lt375hvs', 'conversation-2', '', '', '', 0, 0, '2e8f771eac1e864cea039291a89234b1fdcda63eee20056dfed4c7c00eaeb5df', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (23, 1798704790043592, 'run', 'failed', '', 'bob@example.com', 'place_order', 'R3', 'op_png5oq6bwrz7lt375hvs', 'conversation-2', '', '', 'HTTP 409 Conflict: none is left for Bob Quillfeather of 12 Larkspur Lane', 0, 190, '3ce6ef6c54e4b5f51de9c79fb10cdb0a75c8a24f45d3e0af620ca5f1b4a9018f', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (24, 1798704790046388, 'call', 'pending', 'bob@example.com via tok_rh5fdoutuju6', 'bob@example.com', 'place_order', 'R3', 'op_png5oqxcz2h3w3jmmxwn', 'conversation-2', 'call_chair', '{"X-Tenant":"north","notify":["mail","sms"],"item":"chair","recipient":"Bob Quillfeather of 12 Larkspur Lane","note":"<é>","cents":9007199254740993,"pin":"[secret]"}', '', 0, 0, 'a0aa5b7be4f7af8c5cc192d6f9cf8714c34722a1e9ec1e329f4becb28c283be7', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (25, 1798704790048038, 'decision', 'approved', 'bob@example.com via tok_rh5fdoutuju6', 'bob@example.com', 'place_order', 'R3', 'op_png5oqxcz2h3w3jmmxwn', 'conversation-2', '', '', '', 0, 0, 'e6f3e61b57d3d1f395a71b889931bab62a61b8119887c365faeade8dc8244135', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (26, 1798704790049893, 'run', 'running', '', 'bob@example.com', 'place_order', 'R3', 'op_png5oqxcz2h3w3jmmxwn', 'conversation-2', '', '', '', 0, 0, '26fb6ed497a10eea8029ae45ffeb1843a842519d8ba2c9dc18a6468afce6a4a1', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (27, 1798704790053894, 'run', 'succeeded', '', 'bob@example.com', 'place_order', 'R3', 'op_png5oqxcz2h3w3jmmxwn', 'conversation-2', '', '', '', 0, 232, 'e39378e12eafe1567bfbfd7f82b65069b3ce2327f62b334bdb38b7a60715ec0a', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (28, 1798704790055310, 'undo', 'undoing', 'bob@example.com via tok_rh5fdoutuju6', 'bob@example.com', 'place_order', 'R3', 'op_png5oqxcz2h3w3jmmxwn', 'conversation-2', '', '', '', 0, 0, '196e20628a6b2f8d6e9398bc3eaa56a9ad88abe846368355487bfd4d102e7861', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (29, 1798704790056067, 'undo', 'trying', '', 'bob@example.com', 'place_order', 'R3', 'op_png5oqxcz2h3w3jmmxwn', 'conversation-2', '', '', '', 0, 0, '5918cb88444dfba143e5c70706fbc8a51a24ffbddd802c52993f6b31c34bc095', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (30, 1798704790057456, 'undo', 'undone', '', 'bob@example.com', 'place_order', 'R3', 'op_png5oqxcz2h3w3jmmxwn', 'conversation-2', '', '', '', 0, 0, '4d8868bb6289464edb4166178c8e637f111c42b9e002008ab05e218cab9dead4', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (31, 1798704790063713, 'call', 'ok', 'ann@example.com via tok_tn4t37xbbbvq', 'ann@example.com', 'find_customers', 'R1', '', 'conversation-1', '', '{"text":"Ann Thistlewood of 3 Harbour Row"}', '', 0, 92, '1ed95d5916a776256d94eace6badacc4c480bd05c82dd2d25dbec449b4b0c146', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (32, 1798704790064968, 'call', 'pending', 'ann@example.com via tok_tn4t37xbbbvq', 'ann@example.com', 'place_order', 'R3', 'op_png5oqkbkf2vx5toybjl', 'conversation-1', 'call_lamp', '{"X-Tenant":"north","notify":["mail","sms"],"item":"lamp","recipient":"Ann Thistlewood of 3 Harbour Row","note":"<é>","cents":9007199254740993,"pin":"[secret]"}', '', 0, 0, '69587e4b4c8b3e919b02d01f0e928615193622053aa7c222ea8c70684d081fe7', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (33, 1798704790066327, 'decision', 'approved', 'bob@example.com via tok_rh5fdoutuju6', 'ann@example.com', 'place_order', 'R3', 'op_png5oqkbkf2vx5toybjl', 'conversation-1', '', '', '', 0, 0, 'e256de6c26530132f50e8918faf7da09808d9d8e2a635cc522842b3667868253', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (34, 1798704790067934, 'run', 'running', '', 'ann@example.com', 'place_order', 'R3', 'op_png5oqkbkf2vx5toybjl', 'conversation-1', '', '', '', 0, 0, '0f39f78fa9538570b9d60f6651611e89c2c8ed487b9c12d3834348a21044fa33', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (35, 1798704790068809, 'run', 'succeeded', '', 'ann@example.com', 'place_order', 'R3', 'op_png5oqkbkf2vx5toybjl', 'conversation-1', '', '', '', 0, 176, 'cb115449dbf260ddea366c08113621dc2c535f91fdaf1381f43632c96aaf201b', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (36, 1798704790071801, 'call', 'pending', 'ann@example.com via tok_tn4t37xbbbvq', 'ann@example.com', 'place_order', 'R3', 'op_png5oqwvztlctsqaoogg', 'conversation-1', 'call_piano', '{"X-Tenant":"north","notify":["mail","sms"],"item":"piano","recipient":"Ann Thistlewood of 3 Harbour Row","note":"<é>","cents":9007199254740993,"pin":"[secret]"}', '', 0, 0, '73831cc20447638e4d16f284e2466683b9b61d1c845cc8c95f5becc2e0237698', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (37, 1798704790074225, 'decision', 'denied', 'ann@example.com via tok_tn4t37xbbbvq', 'ann@example.com', 'place_order', 'R3', 'op_png5oqwvztlctsqaoogg', 'conversation-1', '', '', 'denied by ann@example.com: too large for Ann Thistlewood of 3 Harbour Row', 0, 0, 'e79aa9f240eac44281aa10f38ed542cab306f440e8cced288c222c7207576348', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (38, 1798704790076574, 'call', 'pending', 'ann@example.com via tok_tn4t37xbbbvq', 'ann@example.com', 'place_order', 'R3', 'op_png5oqc5iofo3sa6iu7x', 'conversation-1', 'call_sold-out', '{"X-Tenant":"north","notify":["mail","sms"],"item":"sold-out","recipient":"Ann Thistlewood of 3 Harbour Row","note":"<é>","cents":9007199254740993,"pin":"[secret]"}', '', 0, 0, 'be903459b74ca96a94a2e1ba9238db250fbc6fba49bedb357a43150868131a92', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (39, 1798704790078273, 'decision', 'approved', 'ann@example.com via tok_tn4t37xbbbvq', 'ann@example.com', 'place_order', 'R3', 'op_png5oqc5iofo3sa6iu7x', 'conversation-1', '', '', '', 0, 0, 'b5952e4d7df85016a51c24f851f0861897b45294de0264681469998de3b8a429', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (40, 1798704790081808, 'run', 'running', '', 'ann@example.com', 'place_order', 'R3', 'op_png5oqc5iofo3sa6iu7x', 'conversation-1', '', '', '', 0, 0, '8620c2b3bca86a42713b56d1b33e2772e212433c8ad9e379bbcd97fa50d3a238', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (41, 1798704790082759, 'run', 'failed', '', 'ann@example.com', 'place_order', 'R3', 'op_png5oqc5iofo3sa6iu7x', 'conversation-1', '', '', 'HTTP 409 Conflict: none is left for Ann Thistlewood of 3 Harbour Row', 0, 241, 'bec7c972fae8f2f92f77be2525b69f9deceef5a2c19755c7de551a2bb07c2ece', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (42, 1798704790084249, 'call', 'pending', 'ann@example.com via tok_tn4t37xbbbvq', 'ann@example.com', 'place_order', 'R3', 'op_png5oqsxmdyfim7cuuaf', 'conversation-1', 'call_chair', '{"X-Tenant":"north","notify":["mail","sms"],"item":"chair","recipient":"Ann Thistlewood of 3 Harbour Row","note":"<é>","cents":9007199254740993,"pin":"[secret]"}', '', 0, 0, '9b575717564f01c9ffe1cb15dc1c7e8bba1a8df57eb0fbe363106f05955de8fc', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (43, 1798704790085704, 'decision', 'approved', 'ann@example.com via tok_tn4t37xbbbvq', 'ann@example.com', 'place_order', 'R3', 'op_png5oqsxmdyfim7cuuaf', 'conversation-1', '', '', '', 0, 0, '587c8df83e41cc8cf4e9be84ceba6f7b2d7ea81c438d0d7a7aaff334435d62c6', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (44, 1798704790088005, 'run', 'running', '', 'ann@example.com', 'place_order', 'R3', 'op_png5oqsxmdyfim7cuuaf', 'conversation-1', '', '', '', 0, 0, '8edade06785d800a7909b21a1c7eb27ac982538b817a80be4ce1eb7ec756022f', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (45, 1798704790089154, 'run', 'succeeded', '', 'ann@example.com', 'place_order', 'R3', 'op_png5oqsxmdyfim7cuuaf', 'conversation-1', '', '', '', 0, 184, 'fc3a44c5761b75cd69692db4c5c81dc3300656df9d1a48e3937416daa9529c52', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (46, 1798704790091052, 'undo', 'undoing', 'ann@example.com via tok_tn4t37xbbbvq', 'ann@example.com', 'place_order', 'R3', 'op_png5oqsxmdyfim7cuuaf', 'conversation-1', '', '', '', 0, 0, 'd0fcee5a479c61546afbf6cf003a4bd0cb1eeb353d22f7b97282c8212c7fe784', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (47, 1798704790094597, 'undo', 'trying', '', 'ann@example.com', 'place_order', 'R3', 'op_png5oqsxmdyfim7cuuaf', 'conversation-1', '', '', '', 0, 0, 'a8c1f78b112912915de552d45fd54fd83a62b54bd40e125a64ea8735ae403ebe', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (48, 1798704790096368, 'undo', 'undone', '', 'ann@example.com', 'place_order', 'R3', 'op_png5oqsxmdyfim7cuuaf', 'conversation-1', '', '', '', 0, 0, 'bb55cef1fa1c30c7119132436f27fca1839b9ec857d0411eb97bd1a80d4487c9', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (49, 1798704790097821, 'call', 'pending', 'ann@example.com via tok_tn4t37xbbbvq', 'ann@example.com', 'place_order', 'R3', 'op_png5oq3bibg4gxfkqrn3', 'conversation-1', 'call_times-out', '{"X-Tenant":"north","notify":["mail","sms"],"item":"times-out","recipient":"Ann Thistlewood of 3 Harbour Row","note":"<é>","cents":9007199254740993,"pin":"[secret]"}', '', 0, 0, '5135ad10b5c6d44e009b09f6939784f820ef3f076261986bdc49ae1e2777d9f3', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (50, 1798704790101410, 'decision', 'approved', 'ann@example.com via tok_tn4t37xbbbvq', 'ann@example.com', 'place_order', 'R3', 'op_png5oq3bibg4gxfkqrn3', 'conversation-1', '', '', '', 0, 0, '12f984da103b32a622df8e813d55f3fc1b82ee6aff6ddc56e421bac8884ed638', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (51, 1798704790104687, 'run', 'running', '', 'ann@example.com', 'place_order', 'R3', 'op_png5oq3bibg4gxfkqrn3', 'conversation-1', '', '', '', 0, 0, '593ac3c3d34ac07fb6ab18213473b202f63d38c21ae9a2bd03bef635e1ee8ede', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (52, 1798704790108652, 'run', 'unknown', '', 'ann@example.com', 'place_order', 'R3', 'op_png5oq3bibg4gxfkqrn3', 'conversation-1', '', '', 'HTTP 504 Gateway Timeout. The call may or may not have taken effect. Do not repeat it; check first, or tell the user', 0, 168, '0e5d5598c627f3951e1e382e812b2c93c486dcd91630dc230dabe122c69d989b', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (53, 1798704790112102, 'call', 'pending', 'ann@example.com via tok_tn4t37xbbbvq', 'ann@example.com', 'refund', 'R4', 'op_png5oqgni35smwcfebad', 'conversation-1', '', '{"id":"c 17","cents":2500,"pin":"[secret]"}', '', 0, 0, '164769a7f924b54dbdfcb3cdb41e2da53c2bb2cb07b4bb5e28759c6d29f4a19f', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (54, 1798704790113999, 'decision', 'signed', 'carol@example.com via tok_fnelcy6ruacg', 'ann@example.com', 'refund', 'R4', 'op_png5oqgni35smwcfebad', 'conversation-1', '', '', '', 0, 0, '877df7f5f3df3dd0d70be6758ba0d466021e13c9169e45ec03d9df430d7b8597', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (55, 1798704790117636, 'call', 'pending', 'ann@example.com via tok_tn4t37xbbbvq', 'ann@example.com', 'place_order', 'R3', 'op_png5oqdlzjruenqwyirh', 'conversation-1', 'call_desk', '{"X-Tenant":"north","notify":["mail","sms"],"item":"desk","recipient":"Ann Thistlewood of 3 Harbour Row","note":"<é>","cents":9007199254740993,"pin":"[secret]"}', '', 0, 0, 'af58c2cfdd7709370ca0d1db18fc50a78a1a158bdbfde5dd9c9138c6a6d437ef', 1, '');


--
-- Data for Name: helve_connections; Type: TABLE DATA; Schema: fixture_schema; Owner: -
--



--
-- Data for Name: helve_grants; Type: TABLE DATA; Schema: fixture_schema; Owner: -
--



--
-- Data for Name: helve_idempotency_keys; Type: TABLE DATA; Schema: fixture_schema; Owner: -
--

INSERT INTO fixture_schema.helve_idempotency_keys VALUES ('5fe5b4dff1ee1cf0f9b67a277302d5fbbd0b3bd72fda2a395e08c920813615dd', 'op_png5opdqnqrguiftswyj');
INSERT INTO fixture_schema.helve_idempotency_keys VALUES ('a79c7005849122e03989795551d2e07140ae9812355e15499083cf41d5e721a1', 'op_png5oqkbkf2vx5toybjl');


--
-- Data for Name: helve_journal; Type: TABLE DATA; Schema: fixture_schema; Owner: -
--



--
-- Data for Name: helve_meta; Type: TABLE DATA; Schema: fixture_schema; Owner: -
--

INSERT INTO fixture_schema.helve_meta VALUES ('pruned', '');
INSERT INTO fixture_schema.helve_meta VALUES ('generation', '1');
INSERT INTO fixture_schema.helve_meta VALUES ('keyring', 'hyxy2L3Ubyu2uchuEoxtRI8CvfNhwB1b0qhFzSzlS00K2lxXDcAdLkCxnPyIHEd2pi2K+seCyhbMIi7ucrIcFxV/HU4NqoyIKknoUxpLg5srDftHinS70qVEDMLCJXWGwst7HAuQ1PmcGxvCryc2gV0b9zpQFR8aDGvL/Bqptf1j4TcHhGCVptz3Dh2iENzdz/JiohpM9fY9PrdDXenESKQbBvK8wkJGTDGNgboAeRjqzF6xD+tC/j9nmRfHXbcSadc+FvvofWa/AVQYXJf9+uXm323F');
INSERT INTO fixture_schema.helve_meta VALUES ('format', '2');
INSERT INTO fixture_schema.helve_meta VALUES ('admin', 'created');
INSERT INTO fixture_schema.helve_meta VALUES ('head', '55:af58c2cfdd7709370ca0d1db18fc50a78a1a158bdbfde5dd9c9138c6a6d437ef');


--
-- Data for Name: helve_ops; Type: TABLE DATA; Schema: fixture_schema; Owner: -
--

INSERT INTO fixture_schema.helve_ops VALUES (1, 'op_png5opdqnqrguiftswyj', 4, 'succeeded', 'bob@example.com', 'tok_rh5fdoutuju6', 'place_order', 'conversation-2', '', '', '', '', 0, 1202, 1798704790020113, 0, 0, '', 1, '\x1c89164dc498fc7310e48386480f6840a47ad4c4416bc3508dd6ea873f45f06a11c7f210144f2fe8066ad21714a542dd0d1827953eadc0736639a2104151ae1c14de7657a144650f81669050b5cadcd3e948064961cbdac1e2824397906d047191eb7d397bf07de27e5a8d705eb3a27fc4611a1395d864778f2122dedc3a6321a752ae809b3a0f702f045ab62c53cd1858b65ab6d3c571b60eb73de440dbbb404310ca7986b5fee1e87fd2aa63117b204c534769b218dc2e972ce182986e1054ef52572d5c64a68a15085d8a269de5e562d2e1e650e1c2948230db83c18aee074fab30d66534a46e146c859b625e37322dbff842f3a11e425ac8c9b51b8b63d5c7c319f3e3a8d883a77c5586139f64b7dc2ce762b2a1f304928f69f35c538fd1b65e1d6a5c723b99139bf1cb2e1889765647231178265e32f1a0cf24d21b6d3fd95344c5bf5c13b976f3b8afb861e66657fc2a2ca35497c7f68a7e5ed455709442d101e37b6a12c4d72bef740af295642fd6e1160569dcb9bd9588d8c288d7d12a094fd80dec929c477ebcf831f23e2810ba61d2500dd519574a76575afb2167bec3c01467b14fa970181cb28a8b6d55329836c7422306b3e2112803df2fb803b199489ab27837c30376a4e1c60a5ac300a04e19f38ef2fe12462d60d15e5c474348d193968376721f889550bf33901e629e8b6235272d7e4c827eebb0d14c7290a83035802fc1907d6069a01be7605b7024900083d705f5e8a0a26d22c31fdcea4fe23fe098e2e5e1a3adde1057fad1d1722938198654f84bcce2ef183b3366c1e4e87acb202ccce0837315bc3e33ac091f2b07208b64dc7000a3c91093d234c169a92a35d21d95ccc43a4f82c6a0b4eb3121bea816d7221eb7556f4f89f1aad1b3e4d2fa93a18e0764feb61bc0c4cbb01c04a3f449ca757644e13df5c2967b5c729aee5f75277a033a18c45ef990bec9f99cfa8eb8fa2b41ce6885de027ac9955ad9d1795ad60be68cb43e6c1ee09d8b82568c93b5700520ec07c7efbc7c6038b9333fb71bc07d9959a7000c46fbee5c8b7482505906d769616b1e671ae44b41c31cc34adf5c5999e27b571c4d40feec133211d4759ff4af88f0cae4244458a25d69782cce08232147fa9c693f6fcf2b4910f56e56510eddd709e59140d2d37186e4ad46ae09e766c9e8ad735eb6f673071d0ce34d7fdef774b45c187ee20a1cf8c16717cfb177b768237870273cdb8453cc042297a6470c24f3a4fdd88ef267068bd937432e153f698b6580494dea0eed10d2a0f25a05f30dda1dbc299eb0a5eb749921705e149469bf385fe5239003137bb7a33e0a0fac52b7f34a64c6b3721cf5672c4bfb97b6dd4d63fc66371f2cd001cf32d000f4004049d2d57560c518a578a1edcc123d605b40048a83954f444fc112827b9992dc6079fa0c7417c4e2766252001350adee7ce804f7809268a7978b40827b654ed13ae7f8ed44d6c7a526');
INSERT INTO fixture_schema.helve_ops VALUES (2, 'op_png5oqh2m3qnlhpi5w4b', 2, 'denied', 'bob@example.com', 'tok_rh5fdoutuju6', 'place_order', 'conversation-2', '', '', '35a21d9d8b79d57d85872bc717781e62c5fdab79fc9882e01583aa902dbbcd61', '', 0, 997, 1798704790028048, 0, 0, '', 1, '\xe4dc66bfdedbd387ec0571b295c49ea0539e9527adecf66aa0e50be6f8cef95d1e7c630368d8fac77ee857c3d73d3d2a61b9064c70525854c0120b792d86552bcb13edabb6f6b77e6b8ad56052614370f41e69244fe2313979aa9f8d49dac8ba9d5200954a7871e812e9a7b8b6adbfd4597e10cb28343c0d8561e7236d5f55d9fec3a51262f90f4dad39d4232f9d27427bbff080b873d2043a4615690224105ee19afa4fdc338fbf9bd2e6945eba40572f140656554f8e330ed8b2bc05ce8d000172e33908322251d1ae34725248bf96f8c2c9827c7a4830bbe553f14340d1b37d4c2c7c7117afd917a4a682f6ab9183fd30329d4b042ae26f5d33f846aca55a98ae04f92231afd124397ac4e90eaa30f8b3a99b3488af8d69b3a93e7091172949658e6f63ee5169566d6b1619a957162b2aec2f5f5305d50d6927b3d46d2efabed0f4fa61b78ed5423480dfa0566eab643c1533cf9371a1272e205bc6f4875ac108deeb66a85b1c560afa09f4c25285781a838284b3000081d60f43f6f20f7e3e2e8e3a717dc9ccb851910d1a5dc5d50b08f85290464d9741b5576b6494f9b0d4d7f250792c5bb10984dbee1ba0e9d47b2026bae535c68067c0df6f5f2b3b71ca6499ba40cfd9e9e0afb9bf84ba4b3ec285f2bef4e625abb92de1118830fb9bd2be2a87306b47524cce7092d482fb0a21f3de39192c55ee994953f2e8482704baf6c9a8706d53edb97088ae08db291a68a1195c5c2e585e9d2e1404eaf46ff2ecbe5527252b1323e9750301ce1d1874b09d18abf2201660171bab6db57a4cdefc4ff34033bc27091d73922429a06d701d3a74588889038c0e8d8f34babdfe9a2ba8e54d600f60689858ccd271d5bee61c6992306a2e6aa82ae377c856b4b41735094f834eb0dd2c3c25ebc84effc69fca36ca5c74dc74c65d7fb038e9dddd06869949fc35cf210b2c60fd5d8b8678abc335083c4578083486ea08ccb28d26f580f3c01101ff80167b8446085d8db50e6347feb877f932bfc55faf930da0875112dd49eabd7c61acd083fead9dc369b3296e8367daba2552f0d849725c4b7a539adcd71614b4f257dd248fd70c50f6762abdcb823f46d9a5a6ad1bfac2f6d78beed917e0f62b70089932640f4b3f1ddc37501e6e714be2fd495615f6f889d2e67caeecf929083cc7ff376623ad368c574edb1873');
INSERT INTO fixture_schema.helve_ops VALUES (3, 'op_png5oq6bwrz7lt375hvs', 4, 'failed', 'bob@example.com', 'tok_rh5fdoutuju6', 'place_order', 'conversation-2', '', '', '', '', 0, 1170, 1798704790043592, 0, 0, '', 1, '\x4aa391a29e738250f5961def4b81ad7d45da375dda7aaa43adc704033d5c3679c0a30a53716a22a4cb0e74b27611fb992eed4bd4ab4bf3ee2307cf2a861372c0bd8e781de1a0b4897e8d9ead6e000d5a9cc0dc82f063b63e8e6fa9911dea0f496825dcf12cd61b443ba1b32d6992911c4e5687386a650f5a2cede0f5fd923e6541218965714d569b038585a2f8a37dbbec7ae544ee2d2cef3b23f04d7720eb968ce4d351f5482051ad0dc281ba9b732514f82f0be52b52f283ccbc30204fc9382e785cad02cd9b4490e203a8916e6fb3b0b634f69467dd745395ee5dfb4bba1967003a20a0e90d65d2d08752e7fb421ac304e31a55e8f07539839f3d6076625ee47369fee218b61e6f380a0cc1a432f35237eda3e004315497caf1be903ea308fb1462eaeaf68aeff680cc2ec4abbac14a7be9a926a1473a9c91d928573edb0c1cdd3b8b5b6bddb2a156705d244816332d5117ae070659d40306e539915c0448d9bba486bcb5e670698763c72165638609886649eace3e611326c3c395f28ef29f87fe7f8306abac8ccbb28b148189083e595626849e7b935d08275c514132af197df54a6dba58fcda75b9e6a281a6763619e6242fc705943eaad56493176c53b3a3cfaba5a79b827cb5575253bd6fbf03eac15d41b7c1753cdcd0b12508245b25739a839d91c425c4b3cd94d7b8fba7a3729e92e9e45788713f37fe8fb3646ce23917cf066c1d25c929e820b7d4061e2b18930ef27c9128c1bfaa4b9da571beac2efd1772f15257147f06ed94cf503360cb2870416c66e88d99a2be29320bb1467f89d0e284863a7371dd5ce91d3b53ee37e839f88ae67048c862b5a121367b5dad4b6336ffccdbab1ddb10bea83589257bfb496a782f95a37b7c77508577084ac8d2480e2e4e91f1782fbdb8033da68f7be5808acc89029a26cdf594e3a75e0600b68c32ef6b0d4cdd288ecb2e9ef6aa69d6f37ab99a0f9dfc278cd6ea094c99d985052e87f76b0af20f153a86d86353ef9324ec6feebcb523c18ddfea47d536134435e6166cb7fe7e402765966fcf4ae57db5e7cc2d25393c78c2598cae2c434dc7d14296e3bbd07b7e49f5d9b3125a24dcfaa6cb07df0f863756963996dfb702dbd987ab5dd92f6f006fc8021968afe95886336c8a4524b01b6469ce1083af7efb85a3ebd6771d33dfefb47ad8ac7b5637550ab2a29ba6804fd3fcb2c5f5e057920ff813680ea2d5794b628156ca3c72bd86bcfb9da6310fb0acd8ae962a9ca0d1154b4c7bd4beca83e91401b774de52fed6c470af01cb36204975008794aca3611dcea64cba9054a457c2625202d74d8b927cbb9a062b4a22ab3569186861c166a0c457637061139aef06230425b89f2f506b1407931eb40f6b127d69a8978f71cd848791d3213e9c77ba0792290ffd1c001d4c47718ada28f1361d');
INSERT INTO fixture_schema.helve_ops VALUES (6, 'op_png5oqwvztlctsqaoogg', 2, 'denied', 'ann@example.com', 'tok_tn4t37xbbbvq', 'place_order', 'conversation-1', '', '', '5a8a0f8da41029c1999a287384f041c2cfbe277c855aa44fea03901311580c81', '', 0, 985, 1798704790074225, 0, 0, '', 1, '\x5e076cd7c70f81915f7412f3cc01866a246f0a027db8a3cf8052d57fb8743e1811fb6720534daa241eecd86a2fd545659f27e6af7d7ab4b86e336716739dcfbb7a7fe1ac231189191955261c4672e7c5b38c083f78c99fc43752d9b44f4f905c147ad781388d8736d88eec1bc53b6195a3127f9717036d205f0e3ee6263ffb2372d186c22c0a39bce879c8336401f4c83453a08fcdec6238075215cb9fcc5c28addd64283171fa0d33d96613bc8b0ca9dff7a34d396096477144636f0074dd0b767528055fe2eed6e6ebacf23f79f08e713a7784609434c6618cb2216be22ae1bd2f0bafde42670a084192b8ae71860380ee4d53386006534a76a0711178dba03c801afee841b398f5b940e627856a8c488d49b597bd529aa19b73913274ac566eed74287c8d423e8e69276bb3b120cf5bf60f54e8d232b1c5ea1342310297334829c95a13a66579b1561a31a4684e50936ebcf1ecf3729bcbd749a1d275e6324ed27d94ed1df27ceb24200c9d67f26b447a243d63be5ca994b0a6242300247d3cec7bd5aa04a9228496be6c10bf99d76f2bec0e724d8ff5b0014b896cef8db12d3f81b9cb09d2dee62db7b64908586177391ce371370c25c8ab34fe7e6600439cce66e1b2ccad7d7e9f62e3b720703066b0d947c8b7b80bd03d0b0f3600b01226ad685ac71a00d08aed3a635018eb17a21b6c6f133c6936acfe3e2cbf43f908b620b168ebfb7354059bb8d756de182f05a216943e80fe40226ea17da875c49a7de557f529b124f2828af7485308f575887d25a35bb77059573df201a3a245235e0ddb6ccc98381626dc846112956bd0f979173fe95aec8711752877213fd34af45e91f688d598c1e216d3d144a66b83e18fd635aa925d315968abe695e868991efa53270b23275b9a7efd91a63776dadbcd618de8ad2347046f3eb9dc1eb23f01cb9cce36c1b3340f94a1d3ddf0e836288ca05d087821bf35cc5f8d5030d703b79eb689e55423510f6d562930272480804e73e7e3ff8780430a8486e8f81d3a331cd8b87d3c82b318d6aeb55ad026b2526d8427043dbd425499d365200c7c389248594a1e7a14f7070a8d2d700da50efaa49fa40f3144ab292386944cd002b7e6503e3a18a14d0bc09821d913592a36d842735d15d9216ca9a6b1f7c6f89aa62cc23f6b77362ad97f73920b');
INSERT INTO fixture_schema.helve_ops VALUES (4, 'op_png5oqxcz2h3w3jmmxwn', 7, 'undone', 'bob@example.com', 'tok_rh5fdoutuju6', 'place_order', 'conversation-2', '', '', '', '', 0, 1196, 1798704790057456, 0, 0, '', 1, '\x74b1a3b617f2303a8258f0285f3f0a305f5e61394160697d0bd1ebf83ef5a425aceccbc5fb099dc745538615531db1818aada0e369ecc9f376ae46b536bd8b39f36fc218f2c32a0519a8b11d93b2da1609e66a15030e26f9eb2c57e86950b73e22485a1249f1fced9aa74c2a335a5fef25b82fc27db3904336c15ead63fd614beea170a060474ba6e9c38da506ac80d70dd1faca64787081415e34575f19e99d2ee4d718b81e3d7227e5eb961d978d5a7f821c0a35276861bcf7ddc1f2738827b8f50a7f6953904642fbb92fc90e082cf8923a173d36c09ec8d2f81b1b04b73ec6deff8ac9d39738a20510eed396692ac5e010fcb555b21ba4152c98ebf319e2235845e9a0f6b5a6c876adeca492d6d2c698239c3584308be089943c0a7236a0714b2aceb202e2035a6684c890c4a94a1396c7b9d8f1217c467e0d4b5ce1a3887accc16ba13b4238b9a3d1b476e5f82c63ee1711689e0d37f48df8e79b9586694e79c9df7f3229e864c84123732b858ce5cac21b632ff890175eee9c004505ffd16cd237f5916315ccc04be24dd55efa12375a66be06d7e2d2a9eed761868f4a54c6819f0431f69fa4e1c9ace0fdefff6ba96474a68a751d165ff9ca02d3804e85d0fa6815fee64ba8724c28b23db44e261943b76b50fed1ea6658e51c793467d8b6b17ff347be358b5c3683b56e28d9701e330400698f67d0b98075f2b1d2cb77b8376c2166eefeab89e55807f2323108598809618e293a4b1ddb6949c0abeed77b3b8a1a321106fe2f515426c5045e7bdc8604fa1b3b5a9e32506533204884c643923dd3f9f1822eba61a5ded751e5ad10b2290286e46b60f5b9160510179893073a1d766548548deb214666dab73c9ee6e988fe6ac3cd419c82d87e46c740a1c583567d04f8cdc1b099808820794e364e2b6cab62ac4277a7a2ada03a2b5b6d8958d122a5007182e48802ed596ea810f48c3551abdb93a453a39fb6a6b081a59f3c094d2b51720f0cc7da453ac92b0ac1d0cb0222550c79bef37e712884fe175ae59cb6b683c23f65601a613803272a10a0dd22279c1765a43b8c7c8c7a74f23e1930767c93bcd26b29880742667103e9db2cccb5ec38dc4647cc62892d59048f0a47d330bcadaf01e558611e09f935fb92a27e5ef08f4ddb179bb18baaf813275fab0b12e5aa138f7850d845374cbe2a076f74c5144c71717da0aa9287006577e9712ade6fe9ea3bc6390c9f148c4127b511271c59dbd1cc080583158fc284bbb53ce40f1a0b6fae9a24af7cb4e3032d91a3883b7af411a7d255c7cba9d9eb4f65c36765794cc6080fab2e65aa40f543cfc016dc015f99ad2871fda7d13f6d983b9845f207ff01364fd8b284ad200cc440f0b3aa68fb00d0bb89dcf0a6acf8ed47c38bc57097fe1311cf850c5db3e1e43c073ad0e8fa12f1fe412cad71ffab1d0b1de41b204e3c60c30c6852c5f71f12bf9f2de929131ba2ec');
INSERT INTO fixture_schema.helve_ops VALUES (5, 'op_png5oqkbkf2vx5toybjl', 4, 'succeeded', 'ann@example.com', 'tok_tn4t37xbbbvq', 'place_order', 'conversation-1', '', '', '', '', 0, 1190, 1798704790068809, 0, 0, '', 1, '\xaf2089c269c361f9338dfa518cbe08d20488a7b4c4fdc5e0f0d2b03c5079c62eef7afcd6210f7b539837831c761066769986c2f2ca94f4ed8740f1a5763619be84a786e86825e7444a936e4d813c3739bfaffce57886db19cf5d24271a13039fd7396897de4fd97c432bd8c51efd7aaff4ad7788d2e01620aea7393dc6732c77bf2d45d509f1dc3a6ad3e7a02c800d83380f3c7e122ef1dff6c8097dc6af6e5b52c530386a1fed476fd17004e3e40432e301f476416600dfede222fe9e59bb02ea515a1ebbc80044787755c81bdccbe201d9032d849f76c090eee4a88a8cabbc6ea28932659f9b1aa35ab09bcea2baeb86fdce1e6a1289be904f9722d928e664706038d6a941660bc946e83d625f74d5b4d16fd42cbfab2adfe930182f8ef594bd94706d749eb3016b2e406b64364d688e93365a88f3a95fc30e8550468370c84fb54d1778480fab5752353a876024e6269b9f6be0b544d09d7e53c28c5eb62916ef4ea9ade40bce34c10df222458d580770343b406b4f801b31445e610e0fc4118ad043cfdbef381a7f4ae997a77a184ffe82f8443a753289cc370f5b3e9c5ede42797fee5777a9f1f4216ab2ca27d0142aeccd4f4381f042a3591b2e763c91dca6386593f36e73a278cb707c1aaa21a29a6332d0600a37e3c44ffad28b2b0e949a98070f58fc5b0d2f33125bf417cfbfaabe77bd4ffdb9bf71d970af43758044a1d77b174985b936ea1c492176aa01da1b39971bfc5defed52f07f82358ff95e00551f304eb36939d9af2f2c62ffba4ce129b4ae0d1c54e2e5cd15bda9c57ed0dfd69d817aba604588eef06a836d3335afe7d46456ec531fa930d661031cdea4448b80a50a237b1fd96b65cbc84ecdfc218f9ee528823885860a486403965181324ab749504e9c4ddc61cbb0cd4b4242be119f73057ecca02411fcd2018277bf1e78be774d7d88ef014528b9ef17a8465fdaac8e3cf2f6215502a8c7ee6e524d37911e21ffe7acce740726c3d1a13ba52cfd4a533516e6110b3f93fdbd35e50a400361aed9995853a862557dbb7273e9847a4fa01886c69878389301f2ff64bcf661bbeeed8e501eab1e62fd6a5ec6a45d6b59678c395fbb2b24f56e8f311d509d13197a9db090c70701c55b88a3241dbb635decb4396bc63c4e7df3a512d80fbfa7e343dd98fb2ea4690757d6b18c57ed0da9f0284146817309e0253dd6ba7ae27fd23a883e2d85102a1571fb5cf5ae6f62fe4e57fa9889b53cf9b915f5d80ec261df83435cc96419137306af7390d9604ea74f8e73d9c3ddf5eed3877124b0f7a3076278d302f40d69db4fe69eb7946a535996769e90fa4c54a1cb55344643676f83c92918d74c25dc5b4247ebb7a9145023e4eaeffba7fb5a74a76c73eec45a2b93029129835cf83949ee7d49d1f0d02e0476e87bb5f27b5ddc56879e9b2093091d4becdce2f3c0c99f4741ec65335d5c2f0cf5ab4f4818');
INSERT INTO fixture_schema.helve_ops VALUES (8, 'op_png5oqsxmdyfim7cuuaf', 7, 'undone', 'ann@example.com', 'tok_tn4t37xbbbvq', 'place_order', 'conversation-1', '', '', '', '', 0, 1180, 1798704790096368, 0, 0, '', 1, '\x7b7b672d092f3a7ca7691928b07148bdec606ff6d623e1f28c85ccc41514735291f8fbeec82ad230dbe3176f678ce763f9a3ad499b3cfc38787d9b110fdf3fee4f49ccce63509a361e56f0f6fbddab4535e633e26adaf244888788836eb2820ef7037e0503d1b9e79bbc5f3ad42ed8399b99d6b50b5e6384b15c1fc1418b783b249e5e385db87e1e7767f8e5e6ebe3f12ed6b850a8bb25443c7421c37aa6f64b26af7a1078bc8dacea6c31ef5e0d5291cfab2ffba9d0ee661fb074aa26b1282ad21216a642d4341579a3c63ee3c374808effacffed3a19e82e30506fa3557e5ba9dece5b369455f9964f147e3522f50fd07612b469da0faca0c70dedbf30958b02fa4fd61ddc79e841f85371e140f40f08fb7ab7b82daec95f332fdf0b27871560e01c79a1197796852fe513d761fa8b7b3e3155adfd381005066635e6ce4cefedd1e8f99edfa908fefcb29f9cf1c2a53afb725df36c99d4f6fa95311831c3516866b9baf395327b19098fc12148a548e57d61cfa6e27ed3f54a9fe24e0b69d8c8b4782d6128ef374bc38f1d93b4c57e5ed1e2b640be05da03a1d371d0db4f8431b281e6fc8741716aa18fa77b3f81df04b02566c217601ae7d2e3143bea466f9053242e9fb9f1d674c9b8fee87133564e56076e025f930cc6f125967c3b3f0a238d5ecee45017dc12d4ea726efbe1f1374c4143bc0f00e3a9474dfa5bfba73ba10f42009f3e93d6a7a267bba1526bfd2b8d9f382dacb6059c8ccfe4a82b23b1be1c0e8d316e3f3f6c619c9ad1e54deea1ef35499fc3b80e95cc57f368b0e822c3e12ee271b59da0e56ec923ec88ea7a63928c0c8cc6c681369cdf53af97f28f3a5ad2ade2889981d9df8b732bc8d1c8fcb2a456c2faa56be326339e6317c0dd9e8ee7db8c4e0deaab1f321d2e7003fa64857100be7e1f1383205719de73e306199e9f58954725fe92a4d6860ca9aee473d799190b58a8f7832fce5ec3ab5c86a24d880d9d84ebff27bea704921db356c42d484daa717e46b9ca401fca5c453b2a2a457de48e6cc19587dee47bdfc390c678acc266401a74b9e6ba8a5158e51b405e6edd7f500b073b455aa8e141b65424158a6c0abb4ce1f629c75a1989ac5cc378542bbd36478404f8085618a6e3d78b75e69a0a8d37312ea100c71bdfb2cca16f8317acd88cc1070bdcd4f648ea2a9bac367d3bedd53ad15259ebfbc0693a119f785992f0c2d98e46d94dd5b29e13ea72cfb0616109df1bda2d74fbb417c9086f8660b16200c557ed3862c943cf247281ff1006ded74d392e86e66fbbdcc9b86413841f6340888f91da2b12346d481320a338747c1f6c183835873ebdb884f42b2bbcdb8a156504a012738573176e1a27d087d91829d04f807d3dc2887fb1690ce19963b2d62f8774b1a20cbf2f99428fa614d82b0a63d2fb48aa9e65355af2597f9ead5e072917801ae8293b7f');
INSERT INTO fixture_schema.helve_ops VALUES (9, 'op_png5oq3bibg4gxfkqrn3', 4, 'unknown', 'ann@example.com', 'tok_tn4t37xbbbvq', 'place_order', 'conversation-1', '', '', 'c5ae9305281ffa8a6e99ceb823720df393079f45c0ba9edfb8f8111b0ccd0958', 'c5ae9305281ffa8a6e99ceb823720df393079f45c0ba9edfb8f8111b0ccd0958', 0, 1218, 1798704790108652, 0, 0, '', 1, '\x0b63f7c61fd8a66573bec8fa5c52cc7e2e3d5bde316c46d7b60954ec930aad82a1daec4ecaba7812b6e5799b57429db472ed89a5dc6f5ec0454818dc076748c6e329b5d5047e6f0c532f2217cae76ebfb31908f0e7d539f2ac5e188dd9ed64d330e10d4200efcca92539ff84ac75147ebffd3842f880a40f8bffc6c16e924499c949a09a9ed280d023adf5c899dd3690d6112ff7d7d8aeb9fceded2cc0641de9b88b285a697822c64c9eadb70d7a0ca51e79f6d7bcfeab6de7612e86d64f7de3a43780c87f8d6d91899933658264f5b20f0405ae04f0872aa0d1929140adecb0c90fbbdb3f6c0566236c3094cf027034be4a0767346a3caa7bc93160d6bcb8684e3707001a0b754f462f7838c8a64b6c2cde59c10a1cdb572f289efbb8b0c144d3f4c69751944053e1138f44616223e041fdbd3e566c0e587fa4776b47a8ce9a6dfe70ff13fbd497e973b6b98c31de5eb08641fb97b5c92916969dce1756f884fe3569b699545c5b7b13d033392db76ab067d82e61e940c10ee6691723aef0a3743ebdce9f70ae66a3397106920c6669ccf098bd63ee83197446fbfeeaaf4c57281528c6d283136d33a39d80a4ad67b46f134b167d7df3b8db991e8b5804e240a1c34e7a6eb1e981ecc8610f9b3276e13c8e94045ee86cffe51ba76f2ed32e5580a6293e4139d0b74c5efebd16143a4a1ae5e0140e3d8cdc881d4ca0669cf87fd328d8190c9a8199d0fcfab16bc4eac5045e333a0cf15c23a54a98d3c74de8216e55462e31cc3ac6d97b911da1b28d9e7b7525257d0268839dcbe3bb923f926a543d8770f580496ad62b57eda299aff9edf276d43567202714754eefe6a8cab5f8568647457e1e8a88d3a691d71d788ea4efcd5533ad8a3d13dab49aa02fb25461d7762bfac3455d65d238938d11785d73a5fc3d159cc6b1186372e2a955a5fbe445151be260abe84c06eb29049ceb3498626f15e75e0290fbb77780c45cca53b6ac97019763865218dd3926c1dbb98d7840c66c9e843a14f2347b7feca30a16d263b664b62185d4031593929de1db61df08dfe0b6b426aa913524672eb807a581d95d33df3d77a088523f63da8a1b9847a9ce22e01915c778abd0d724795e60ec67433690e7f1f18eaf9a34723fd099b0f2406fc10ba0e5136de08c45040c9456e6811d6345fe0894ac7f0299cdf7c8d423d5a8dbd9fae025cd1f39257e3881457db164aec6068ee8026b82469fd75ac8d53a2e50f3bfad376cc7084fe837dea6cc665c8f34d96382720f950c736213d9adc6a702da7abe89c3ca787b295b6eae3df10dd6780bc93522c7fd59e41445fd516e919211a1b8640e5985c071750ca8a723385f9c716c904fa2ff801d037060e89d3b3e59cdab310c7df6d9892e48aa94832fb9aa42075da27cbcc9c2f4f08b93f52189de98f37a4ae899f1490dbdffd5fc565c3eb67fb88a179822198f6b73385d511917c919346a1f83f4c1176c02165088e31211d06d4b6d06c369d54e17');
INSERT INTO fixture_schema.helve_ops VALUES (7, 'op_png5oqc5iofo3sa6iu7x', 4, 'failed', 'ann@example.com', 'tok_tn4t37xbbbvq', 'place_order', 'conversation-1', '', '', '', '', 0, 1154, 1798704790082759, 0, 0, '', 1, '\xae2db9390246270f11558848fc46f7f7259648d4b663975236d53bdceb0d0511614acd09f48850f906af2e9c23c970e99b78b559d72574ca8b187e63c85e46e485c454e218acbf71bb5e47a64692c8f25136a8ec37ea599d2363fd495bacdd98ff68d793bc8ee34618a1437c1d9769ec3dc1cf0c802e6aa48faedf10258c72a45e568913111a0f56c1cb2c3a54479949e83bbf5f21ed230f58b1c075dcf0d43b07f8070052419d8f0f59b95f647a7bed7d6299c7c724e549a88bedb8956a3f919606c3bb396c73792d83d01d3fefcf2630f764bf1b4b96be78f73c0835502d2b99e68df80b5fdf9ad96fd2324ae3d3f5636ae026373f3cb4d461f8c1b4be1b9eefd5014b866f35d9acc39f268540bef71efbfe969c8ff267515a1c3c7dff4726d7398cdd1d514137276eccdd53e9781a5a3b44093b11d8311482765647e82abb7dcbbe39cc13dff7303bf696967a964a488fcf8bd53662d8c70999528850e68e1dbc5493cd1e83bc0256725ad239d4c9033967f9926d1b388498e61402171e9b15a088c50c2688e9e846b9e711b13343b360179af5ae7e5f029c4ed3779efb82ed3966c6d3b8d5083ae2ab09c4365b5c756048d467e849da6d3eb6930f61b01de4eae00c277ea456fb19f1cb5ba5e66844432776de9234d1fc1429f9df1eb4d7ed4bde9104614adea151896847cd971ba76fe76d99094351a0b950f28081e4876524e5cef1c25e8c86d396424db9d60afa784cefa54f5c52458f7e97f46b6b24c283aeb4818460a3cfe5c32b59074fd972dfb83554247d5e6e8fb3b0ebd11328f38cb7bef090f7bc7e81c32044e3541233a244d928f8e088f0c3285a6d914509d2311f009101a90935e0c779f16c33a661e79e8618235eadf1361a98ed7285feb31e4145013403c385bd1db1c7b8006456cc51a572859bd306b2a855a3c5ea0a954ea85ca125a07cb7d8bf1c00a927726827c0c9f87d56195e18ee0fe001541163cc51175e7f68dceb57d115ebe0dfc2e2694ed23e002509de434cdd7542aadb45584806f6b662849d109de936d792ad4e9c9f05733b62a08afaa98b79d590e462f4acb8b87d887588a7a3c01fb2aa272b1bbea5038c0b0fbec20d77ce5e51ac285810634c6c3a2d9ad926087b81d4513f5da1254f6651a8ae33288eef52c059c2f9db45a039203619323556e9a5e057fe81e6545f9c1fe0e6f64d643cbafd22365803eb382adea89279f8b46def1a394b4c43af533c2f37233c96832c5022fe4ee3b87c6967e5825cb2a4da86e9e801ea94c936a24919a71d50cf62f505a5ff4e813217cd8c40851ac243f7acc823889ddf40f1caa5a88fb7dff3f173a326689b9f9f9dfd5e67fe5f74758f55566efbca463d8cf645dea621c82d53fd1c95f4de3d06bc1b2964c423c67368d4298c8aa43c');
INSERT INTO fixture_schema.helve_ops VALUES (10, 'op_png5oqgni35smwcfebad', 2, 'pending', 'ann@example.com', 'tok_tn4t37xbbbvq', 'refund', 'conversation-1', '', '', '89023ad5606847f70b0edd1fc351d618984a6c50f6e791190457c1e3cd2278aa', '89023ad5606847f70b0edd1fc351d618984a6c50f6e791190457c1e3cd2278aa', 0, 975, 1798704790112102, 9682704790112102, 0, '', 1, '\xfb522252e08309a88d93647e74d44fa59849dd5182ddac04236e99b3943c4f7310278740cc70b42042563fee05f6010ade1407172b2d525a5711753d51750b8e6805f8161d63640be2331a75b4574b42c4d2e3d4fc1e93095a981b1afce2ac85b0f8ca15631f0babeb2996f232f21156eba8194ef62c306ef782cf12e5e53c027ee08d3387a0871b0678c6bb59bfaf8e81a377db5676e84689e9dc24d72f8cddec6c3f1cbb160add7451e13bb3f2208212f223aea4b39d6b4ea2dbbf6fefc1c854a0de9578067d54eb0579100dd9797f232d8429f68d2e164b5561fcd3f3ca74d0554d0b09ebd8da8cf05233ea6be2425ce61bfe3c4f8f21f69513b9707760e0ec015f66afb250a11c45dcc2e71153ef96805225515b93252fe7ca4b72d425da462131a042f076d315507c44c9b276d00126b09330d7334eec4ed2c7691e46b9b6940e7fea1d40ca34c30958dd62860c1d1fb337fc5db246783e4db27d37d659d4d9510a8689ef8780f0e0bc84c750ad4b8eb8a5bfcb899a8a3cdd38bd270b9a1c12d46ed78b7eacef7aea1aad743284c791e9f27236c61f059a608ba3f6715e3d78c588693d0de296c9c4ae41e9804886f1a5365b120dacf4adb47803b2136e325fe50447739aeb065d71cfa7434cbb15f096adb4a7b9d0ce8135b814b3562d00d114e40fedeefcafe1b8d408811b33e5968738970d90b640eeb6d556c91d78e323076ed1b5384c5306aeafa1047bbec26ae57c57625a2157b5cb304d7d337924684069645ccae7ddd1b43fd2ddb1222562dcd951171b699c08ae1924643e1ec657b9927523e3e29cf1ac784d128186316f9d6cd2c2d6292182ba852f75956e589c3bf660635432c5bb4a22004c67fbe5a0f3c665f04959b05d21c4f871b31c42d44e27cffabe5e09159294506e98d401fcf149c8091aaf56888601a3276974999c71f60ff1d7f2a015b802801505544be79377e74153b2bfbbed4513b3ec9b4e4433858b236e93a2419e12c91bd9cc1bcbecdd37e91b00d4dffef44c04e720c2d2111c770821879ac6164a80f458ba46a336f12a7a993887bf5608aafd39c80a752ab435f1b81a90affcd079885f839f09858504ca448df3918a5d382d0924048846f1a99b0b1c1f3e3e4919f12c5775e3928dd36e8af0b009e208de2300e1c0cf4ffd1a35cfb17a0dd7bde0bdccc6f633e597edda49dcab1a21dce87ab2b14855b55e33921df4c90c1f39fcdee357d9b6079d5ef6770c922afd8c86677eac61f16e6de50d2ac9b230a2c5be9ddce4a8459b3716419236b673b490c37e037a701e193e12e6989fff08289c3f41bb5350c7559326ab05f2f4');
INSERT INTO fixture_schema.helve_ops VALUES (11, 'op_png5oqdlzjruenqwyirh', 1, 'pending', 'ann@example.com', 'tok_tn4t37xbbbvq', 'place_order', 'conversation-1', '', '', 'fd9a119dbf183f24b61de7490f2dd28b315ae263a4c12034b7955d030a63fcf9', 'fd9a119dbf183f24b61de7490f2dd28b315ae263a4c12034b7955d030a63fcf9', 0, 913, 1798704790117636, 9682704790117636, 0, '', 1, '\x198c3762a26ac0e9412dface21b19cdea5c97533367b7d1d3669ed4ad984ff017a0b922eb8be6800f53286cad83bbb92c73a39dbceabadc852bb8d8a6d297907ac434d11d243c561fb773eb3daa831f623f2247cf5b44e29eff6ee4df462d4ce5756ffb333413d07b40f878a5915105a56f7e8af4837d9e1ead874f1bc077b1711bd06a21b6c4b2c5462848d16c38b004b568d306d1334ec5b41944910e54e75080021c0dffb1c9f034e27dd393897f725d6afbb383dfd443d51d6a1e81110ade44073843cdf180f09c40f95ddc6d930a9bfad46d5a43bdbba37e8c8107490b689a97ab35edeca1cf84b64784b6faf006357b4382687aa3a4bb5ff400fc26fe15cf5f0c07910ae6bb234286e657e84d495edbfa6dc1f3121b8b55124ab133057bd5339cb6b3204dbfcdab469aa37709cf9939914315ec957b4d0d30cb9b5a99027e6717f0b37e2271ff35aeeb537cbcf7d8af6902a2a09c0911feb2e7ad796882cfd6e5705b2c9c13cdac76c484f922039bd6af99b4a58565d2bd619fc24dfb894e661c37a90bddbfb3435064c96c9f43699aa3f027d97638f0adaef66d654eae6323db6212022812d953814b20d3789bc06f50acb11eb300661698dbd85eb612d09c3e27f4e61c41947330cf27ea3207cf7b2e0c611cbaced73064478e50572b0a3b6d7509e3bf1b9f3bf13dbebe1110a6d638e39e93a71e7f24bc01779be7c1c07d83ae79b204bc680051757f7925732af62edcf3586aa3ed3615fb4db975481f9bfa0d6f4ce1d6ebe15e929eb8150e4c27df511129ad479c3ef0a07d0292931d779b9297845fb073bac590e706a5eea282877455d42c72810a6574883eb62d0bc6c30454a7bef390273ae215a838591a67894eed0355fd2b2c890a520264a2c1d48593f0743f0f87e46f5d971230b440316d55b39bba59e07202781e23d6baaf2d4e355001fa57f253ec4c08dc29190cb05402da24245d39b065e3d0a544e0a08af316d5c109fc6a3c53ec444caf015145f3733b62f3eb53d53a5189760c9809b6d9bfc35e7ce1ac6fa0341cd290338b42be7fbbf9cff33e03d8fbcf3a4551f848f9eb1');


--
-- Data for Name: helve_parts; Type: TABLE DATA; Schema: fixture_schema; Owner: -
--

INSERT INTO fixture_schema.helve_parts VALUES (1, 'op_png5opdqnqrguiftswyj', 'arguments', 1, '\x1e8bf205e35e59acdf057e3f76a64786d44a541e3d576aaf5351636caa0a7e9e7aafff74a501ba0e08dca24c9fb6e322fd0798089e99c13b1d79ef7300c0cbbc08268d9108a6ebec86b296f3a64e5957fd746a0551a43fd17ee169d47ae172c3bc8df9432ef475296eb2ea0bf9509c0a13ec479afe2c364ad340cbc74690fa520e9b2d50dbe9dc10e9d7778414c7a53b52d09f8cf18b10d914a0be395890512efdda8bbc7ffc06b257323beddbd1ee5ca7c9f813cef6c4695290cb506edc1e2b02');
INSERT INTO fixture_schema.helve_parts VALUES (2, 'op_png5opdqnqrguiftswyj', 'secrets', 1, '\xc8a4e1c7d98a6820a5fb3e7fef4bddde315a356061020da85fa47acf4e5f18a3230bc83309c149d8c5af02e90581bd2a2fe8f5025e1aee1c02917ad21cff386a950caeb6397e2bfbb896218eae887fabef35a5b93633815fb06ee50eb93ce094b6cad7e415518a8c8bd2a6b8c27c28f39021aa26225a574f8e37fa83261d1208a08a89e4d7be0379c186dde3580f058dd1894a09f56df5ca81e8284d6b30339b8b6ff81e8cba825fb48e62d78ebef94298a2b99617b782b8dc78b08e0819809fe208c71a8e222655');
INSERT INTO fixture_schema.helve_parts VALUES (5, 'op_png5opdqnqrguiftswyj', 'ending', 1, '\x160249b3f06705cb53280b2ac484bf32302732f8f042834aa08113987de765fb68428565d20379b13e27fc3ca858b7297ca1c5bc791d9421c18db0ce1e15f79d35ebf24962e30d5cbdf7b885e17c7757072bfd84ec1cb297261b729760649af9a86e2e5e60eda65897061cb2fa21f40f991653d5454ef24b55e13cabbd96faf4c0b986e28362729092ce9a4903921e6193931c8cf6b679ac8dce653b652d09e6087b518e17c0dd670b458e19e9139fbd37cfbb7e229f484e1049035d45aff127d86f05e2a01abf85f7273b79cd9f6dbec2d0e0010ab40eb35af2285aef473ed8afa211e5e62325f3da46b6168736cc2eba859df54d238fb95384288a3f2ce1c07b50d1b00e3837e4d70978b423890f7346bd0b1670fff0e355d197');
INSERT INTO fixture_schema.helve_parts VALUES (6, 'op_png5oqh2m3qnlhpi5w4b', 'arguments', 1, '\x2776694e301888ab8ae8b4a2db3ce08e5185ee0317e523ef618664eae347015e155bf4cecc5f7bd785d240aad69804be9d44cacd631c6af95f9f859d2d9d95db442de0e3740a3225154adc06752abd261709cb0cd8f505a5f1334fef93a4882a139d3b2415139e5284e6b42ea1c484fa2e8f114064cdc7aaa320aa9af6b19968a3b7d9337029dc911a82eae2252601a058b6890b7611b8e607d5cad11e02f5bf336bd1edadf37409715efd3049e9ddd00a7905d572eeefb3f0d3a139b0830dbcbdcb');
INSERT INTO fixture_schema.helve_parts VALUES (9, 'op_png5oq6bwrz7lt375hvs', 'arguments', 1, '\x04f0dc50ced46a16b5afe0b2daaeb3d8f54737b868ee02ceec219d7912a2c49d584e65e8e8fd660b33b60fee5c4e330ccc4136a82848e6a6b05e5532b31711ffa6b8352808fb84ab4ccc95b994a4270c056cb64029e41dc3bb2b1a06bd86de1c6fd4d6b7ee0be966bcd785b3f7f9edcc9873384edb30731d42e19278e135a2284c2cbcebcb7f4c5c89d762b0a5bf85e9d8b99bfdbc56810bf0f40bb36e22c12a3794b6548dea43e857e07acf51d0879deedf335bdefd48153ca7c761ff4400d8a9e549e787');
INSERT INTO fixture_schema.helve_parts VALUES (36, 'op_png5oqsxmdyfim7cuuaf', 'ending', 1, '\x975ff1473e3a0290322e385d20754debdbadd4c82c58d75408114510f286b9f5d447f13d0fc9b5314ac482c7aa46eb4d2e8f92be93b3c086cbe6c9bf19bccff39269171b56311cbef929592d200c2d1bab72528984d0484eb6f69fea3c01608dca726339fdd3a2c4a079080c7eaa3c47ecac85a540aa537925021a11b4ebf4042f762c3e9f39b83ce3751e923ebc360c69846dac0b5ceb1d76b728d4b2df5d5f2de400e69adb25a8a383b5a88fac02e8e868d907e0f2a0ee40c83dd1f0a6b29b0a7d31da4cb613b7c1aa1c3b22955ea788b9a716cdb1ee4140d9c94a65208977e6dc947522713d217b78637caba67d365bbbec50016ac20127e5e46cad61c4783b7bee98c11bea4e464c2a8cae8e57eacb2c2e1968');
INSERT INTO fixture_schema.helve_parts VALUES (13, 'op_png5oq6bwrz7lt375hvs', 'ending', 1, '\x4af8b89ed4a2b7b9ecc5d3111e66b396e263ced3d93faa5ab4eae3701946a982a15e61efc9783a1c5d7a90293d49f41cd7e1c705f32e4257a231e9a06f6e0d950b84e49db769e4738c525043a67354923139da559f97d44828cda79bcffc2ed71f1bc4949abf96149531be86d438f1988176e14e0b86aaf4a4aa96eb013b0b8b457231fd4e814d7c2f4680db973208c09a69');
INSERT INTO fixture_schema.helve_parts VALUES (14, 'op_png5oqxcz2h3w3jmmxwn', 'arguments', 1, '\xe98e589bf54a8a33d79f88b99af244ae4a3a302bb1edf0486624b08e9c6ff856dcc4efe0725c8e15c9bdfbba9411c36e325c802a1df381c12d5b80d107b74b2c300d9ff5ed9a5be980004c87726ee020e7f6b4c323db33ae9955686e01f64770fcebfd717775a2effd7b281d3d809dffb098d7dee6d0af00f928b79eba86a6b13607ac6339bbf78d0dbaf5b0f426583da0f63d3fb1b5fc39c883917619da4b83548f87c3332619eeb72aecb19c41094bfa7f52bb4f9fc1363258fe3dbce336fd6616');
INSERT INTO fixture_schema.helve_parts VALUES (37, 'op_png5oq3bibg4gxfkqrn3', 'arguments', 1, '\x78e7ff13ce22c390310dd0750db27b53b1a504d5b2ba6a2811110bf41618dd7cc86da9dbf4a10a03c15f60a2ad5bd6ca6c78086129da5a210b333ec700effccb813de28515c1c6fe1dbbbd0eda6df5e333bfd57d4f569372a8de6a31ef878a95c203e0bc2e78ed0878664bf665238b1e3a6c091ac882c2d082e276a13708be7e6da4c95b83171dcb7b0f6f051951302f494ec3adfd9f91fbc228cd92f1947943be14ebf20da6dfc3769746eee2e6f69d9a9f940d6a3ddee6d85e4098d1e6ee3bf466');
INSERT INTO fixture_schema.helve_parts VALUES (18, 'op_png5oqxcz2h3w3jmmxwn', 'ending', 1, '\xb2bb54124ccfce3f67f13b2b9f8f6d4b8f5f4fd7e27b910da269730e5a6e0faa9dcf3dfc576012ee7ec4c8f4c6558d195d6d8e9375e080aab01ca2d7edd0ba9d46aa6cd09adf9aedb2ed82753d33450f62a21d6516d60265d1e1661a23672f723982a93d1c54163756f2adffc360f73b158473c5245671ff400df1bdf841cd644c98649daa23cd2bf685c4c5abffd802f06bede4989f394e089b9eef05fdfdef653b7f6bceda98cf9d9d626b4f62de46bd81a674b5bc1b2308b7ff6502d8fa9cb44b2f84b37c14693c4787bae0eb8eb5cefe57fd2169ef386f3e42415408e3230ded25dc0dabe275e9cf9d7f0767fcff6a6f33e4eac3834bdfdd9e28acfdb8bada086cd2156fe20679d098b4d387e0a5217c1c4b99b4c910f7c73da054');
INSERT INTO fixture_schema.helve_parts VALUES (19, 'op_png5oqkbkf2vx5toybjl', 'arguments', 1, '\xf6aedbfe6126cc5f20c8a924280723257899168e244a6ffc0e69970619ca50c6ee9ceff24af1909169b93a21b077fb5d4bc5c255b733ac6ba24f9d577422536ccf42ea0c22ef1bc4f38ce854ca42e1bec9e049dbb23aec311b015c4bec81ef6f1c24c94763222a78dce6c9f535f6e5f6003407a9fac4350eec485bdbe2f7b843c23e54e419029fb6ecc4894b38ec160f9bc794f9e822db81bf6470566996c02e8c772b190be10eed6089ba247ae95b62ef3d0ef32125fc5ca422a0a39f');
INSERT INTO fixture_schema.helve_parts VALUES (20, 'op_png5oqkbkf2vx5toybjl', 'secrets', 1, '\x89718477d85e5d57f370fc51b4e73d7ffa85a4efaaf32bc825915ddc16460332c532d2f6328f7e6bfa30ca9fd1ffdfdf960db3abb928863d2301249a739ca3a10d18680064eeb8f19e5fb26bea4b6e7c06104bdd2e461efbb145b10f7c7b84b587548fd770c5d73332d4fe9c58aed4b6ce48b50128fdd3c1a4a1e7bb33d77936193c889ad723e311398bf54d2d28e2884a3d0ae849f364c46248a207a2bb577f70e396e41240579d4150865196aec2db2f53cdea9f72a78e17abb35b8a98111b2206d530');
INSERT INTO fixture_schema.helve_parts VALUES (38, 'op_png5oq3bibg4gxfkqrn3', 'secrets', 1, '\x9f85f6ce0f1c55c54b69c02dd08c9bb8aecc0ec7e72279b24d68cadededf8a2f768fff096f649ae1a291d1b1acf81b11759058b3149de3d8f75daade601abd12cf2c67016cf7edb943ca5927b7a83f2fc3ed698ad975174a53bfd9662f35f3f473c2b78ffd20f51505a9b16b20d31bcecd35c6e06d9dd48cddb9570da1200d93ecfb1116534b911273acb990599f90e36456512bedab2ac8de5aae3e9edd0953b89c190f8e1e023dd9cfc4d010b86da2f01842e9449d3db7f30c10b071a4ff0a2106d4731f89978927');
INSERT INTO fixture_schema.helve_parts VALUES (23, 'op_png5oqkbkf2vx5toybjl', 'ending', 1, '\xaf57333f6d5161110ead21669ed3490f8509abd25b17784efe593c33c03084a4242791d728712e71d728e869c752637b80510dd5aa8b234d939547ffbff473eda0f503ee2bba279e5799afe59c5199de7e3f0d42ef0c20e0b50eca9431cf6b737ee32c04d5cf7e73cf3e3e6b748a9b324be3420f1e9e4a2db66caa3dd91c57704212fc9049d40237aeaffc80d21d3545f774cd0208eb4621e0a712a0ddb94f69865984caf9170da92ca0e362486af10c032acc2fcc6ad0654fe42f16a5f7bc36470ed88950b29b1ebf085592f5512a23999f1d5a9f852c33a313558c2ec2deea9ed903e7e7a4fdb1ac4a54cf20360d08f8f347235d238c9b7830e20ad77b1354513ad65233279412ddccaa069797dbc825c42e');
INSERT INTO fixture_schema.helve_parts VALUES (24, 'op_png5oqwvztlctsqaoogg', 'arguments', 1, '\x98f7cbfca5605f6694e33612a8b4ac91a0179ce7df6f66189b897672d53daf322e7fae6f73a3ae7bda349d9d984bace7cc1709bd706062fcb5a197176c2ee9ffe02656fef369db141733bc6c9ac982f9453d500ca04e947f8dc714e30034db149fe5532a8efec59afd174f92862aaadb5753cec81af61d3b03b0234c6c6b0c1adcdc758b4984f3411ddeae3c1b5c693d2fea6f9f9292574d93b2d241220dc6cee4c6fd80c248b60888924812880d3ff52007044f5e185b510339e769e5d6');
INSERT INTO fixture_schema.helve_parts VALUES (27, 'op_png5oqc5iofo3sa6iu7x', 'arguments', 1, '\xaf2c6be06e285b5e92ba783d818101fbedb4c3571e273d89e2c5e4024e8a704e32f927938952c69f226586119111166cd6e79dfd3add659cfd8f32ccf7414077c07c300d9aff87935c8c7b5f806090ea1560433bb7660a5f4c17fe46d26429c537783fb3b41c12915f2612ba5cd5669ff9e2ed943f74defe6d063fa982908015b9f14b4b349e51357c90d99a597ea1a7033b3a16f791ca6ba9ee6f1a98515ccec7cd605b022426266a5661f46a02c99f7ff736480fc80537d647f37ff8a6f1e1f7');
INSERT INTO fixture_schema.helve_parts VALUES (31, 'op_png5oqc5iofo3sa6iu7x', 'ending', 1, '\xaf7f27758e46caf87b9228ed3a912844aeede6a1b45e1f08307a418057baf1730ef108c7edafda1c8fe9599658778143f93b2349ff50a68f487e8997515974bfaadfd639fac1fe5662c6e6d144eb36c756bbaaa90a4f8c3379ff663293e5675341cda38e9ef0773a43cf873cb200fd72bd307600c8174d30e66eabe3d97b0a0c1145706a04012d891f1d40346b0c');
INSERT INTO fixture_schema.helve_parts VALUES (32, 'op_png5oqsxmdyfim7cuuaf', 'arguments', 1, '\x552e8d195a307c2bd3aa198354b79b6f1fefe04090dea159ef70d3079d072c19d35e7ae26694a5c62d9e763458437d9b6c9b5619183a46d13a1525b93fb0677cb1a07c0ad9d0a0821057d1592cf19cba7151367ac545326e84bc21a0bda08a319706aec2b17bd99b990a5d8afb9bd66b2420011cacde8329143aad52047a1fff190c6d87f180660c849b0df871edd9e25ccc25330a7ae5d3b76b908490d640f8a13a226835e232531b1bcbebdea4bdb70d2ace85ca067bdb4836bd3d5711');
INSERT INTO fixture_schema.helve_parts VALUES (39, 'op_png5oq3bibg4gxfkqrn3', 'before', 1, '\x60f43f81d0a109f5793c5b2c8d7572c7d3c9314b84bd1d7b173d73f167b282d3a3901c6db24e15ff97');
INSERT INTO fixture_schema.helve_parts VALUES (41, 'op_png5oqgni35smwcfebad', 'arguments', 1, '\x3c619437188661209277ab8acea0e149caba8f6d15e65c9272fa7705b7dd591f19d9896452887b8d67d6153740ad4f706bad0c6794e5875809d92757ea71b1471bb5f55bbaae8d');
INSERT INTO fixture_schema.helve_parts VALUES (42, 'op_png5oqgni35smwcfebad', 'secrets', 1, '\x4dd584dc2a9a5a22a7c0de6c1bc32c8c2faf3304a93d13de148f3bfc21a2fc76c7e1e697796720cf9bd3c83d9a74ec7f48cc084fc1e123c091dc5d318fab8cec6933a0a9f47fc9e0f927dc758aa3');
INSERT INTO fixture_schema.helve_parts VALUES (43, 'op_png5oqgni35smwcfebad', 'before', 1, '\x42b43c5407586637196a5eddf412d6482435ad97946d519614538d4fac07285ab28a2a374d0990f083');
INSERT INTO fixture_schema.helve_parts VALUES (44, 'op_png5oqdlzjruenqwyirh', 'arguments', 1, '\xebec18f9d0b208f18ad4afd57237ff888b3be0992d16054605a0da5cc77e50324fe15941779afdcdb68b7c6bbbbc188fba966cf7de8ebe889710d5b10161d084cb1879c70631dd14b6013b72c2fd27d8fdfd269530bc1be1b20ca12a843f6f560c9f7a2c147883ae73d766a4539a02ac6a66f4a6c0111a0a05dd94c42867bd73ba09e377924f7ca9cf24654f5dbddf4e5a144ab1064cc9f46351771840afeff1b6f7b1f827c003d7e896379f8dc5cc24364a6eedc0a2464d8dc882ea19');
INSERT INTO fixture_schema.helve_parts VALUES (45, 'op_png5oqdlzjruenqwyirh', 'secrets', 1, '\x6f5c692e79c56e34c4cc4e2ed4ad1448c96c2cc19c3980d9c7df31fa4d3f99f6c634fb24e516c838e30b3081f881a13449711efb286bd066e2a3e6b6820c6a50aacddcfd4457bf19c146bb67cfd42e3348f69d79e46a4d7377ae2ece6ae5615625d02d29c79e61d0089a4f01e436ad2f8f09aadd056357acf794f62ea5e96fd9b19f9ab2f47654765a3ccbf94e0858aac8a9ec8b00af87449d6a9331900222d340b61b872cd197f852cf9ac1f4735d1362d9eda0002ef126e793d2023a5371522b2a3861');
INSERT INTO fixture_schema.helve_parts VALUES (46, 'op_png5oqdlzjruenqwyirh', 'before', 1, '\xfc21c383f8f229fd82f38006550c832d9fd2055453976add5a593f573153d6fc5bb3bb6b984dbbc6ad');


--
-- Data for Name: helve_sessions; Type: TABLE DATA; Schema: fixture_schema; Owner: -
--

INSERT INTO fixture_schema.helve_sessions VALUES ('ses_occ4zq3eqjdnoqwwcm4p', '71b57736abd91c8a0db863f1094fb1ffe7392eeee86da7f413eaf67247b7abb7', 'carol@example.com', 'tok_fnelcy6ruacg', 9682704789967574, 1, '\xf045bb121af4e94b95d2eb065bba4cd3d4764c1a1f94f40927ba6a59add29900875b8cdbeb8d0e40bbb1e662a0547acffc86bd5f0669e1c13f257cb42ad86e064a7fcc9733d6b1263eaa75544eb9bac3455e2ae7ab83');
INSERT INTO fixture_schema.helve_sessions VALUES ('ses_6eydnbxiaze34b6x3s6d', 'bd2e3137802b1dfcba186ef4e520939fd0500ed079ef9712d182e3aca8d92712', 'ann@example.com', 'tok_tn4t37xbbbvq', 9682704789978739, 1, '\x214b05377ad24a007e53eeaff1d88fc93225941098ec84ca0d73f7c356cbbd1d8b99b787bf3cbedf9a7fcbc258a94a2d93bde86114f96273d0c5a4424cc8e4dc9f8b4fa6f7de7e51d581611e4a2536092409ef176d');
INSERT INTO fixture_schema.helve_sessions VALUES ('ses_5aiplm6d7lilpbewlsv2', '7c3b6e0eb1266b4725046c65faa5947a06abd0b54087e49ce0746e7e0a5e3d65', 'bob@example.com', 'tok_rh5fdoutuju6', 9682704789992699, 1, '\xd5914a8aa0ad44fda47b2b6a2d325db5c718fd6d3fd964eb0e6675578e70aa32c596588653f6b85f1a6f7cfecc2637182dca21645f9bb2173166319b1aef510a0cc94ac1c032aba1ebae701f4d69d79519bd28e7a2e765a8f9');


--
-- Data for Name: helve_usage; Type: TABLE DATA; Schema: fixture_schema; Owner: -
--

INSERT INTO fixture_schema.helve_usage VALUES (1798704000000000, 'find_customers', 2, 0, 0, 2, 277);
INSERT INTO fixture_schema.helve_usage VALUES (1798704000000000, 'place_order', 10, 3, 0, 7, 1557);
INSERT INTO fixture_schema.helve_usage VALUES (1798704000000000, 'refund', 1, 0, 0, 0, 0);


--
-- Name: river_job_id_seq; Type: SEQUENCE SET; Schema: fixture_job_schema; Owner: -
--

SELECT pg_catalog.setval('fixture_job_schema.river_job_id_seq', 1, false);


--
-- Name: river_notification_id_seq; Type: SEQUENCE SET; Schema: fixture_job_schema; Owner: -
--

SELECT pg_catalog.setval('fixture_job_schema.river_notification_id_seq', 1, false);


--
-- Name: helve_journal_id_seq; Type: SEQUENCE SET; Schema: fixture_schema; Owner: -
--

SELECT pg_catalog.setval('fixture_schema.helve_journal_id_seq', 55, true);


--
-- Name: helve_ops_seq_seq; Type: SEQUENCE SET; Schema: fixture_schema; Owner: -
--

SELECT pg_catalog.setval('fixture_schema.helve_ops_seq_seq', 11, true);


--
-- Name: helve_parts_seq_seq; Type: SEQUENCE SET; Schema: fixture_schema; Owner: -
--

SELECT pg_catalog.setval('fixture_schema.helve_parts_seq_seq', 46, true);


--
-- Name: river_job river_job_pkey; Type: CONSTRAINT; Schema: fixture_job_schema; Owner: -
--

ALTER TABLE ONLY fixture_job_schema.river_job
    ADD CONSTRAINT river_job_pkey PRIMARY KEY (id);


--
-- Name: river_leader river_leader_pkey; Type: CONSTRAINT; Schema: fixture_job_schema; Owner: -
--

ALTER TABLE ONLY fixture_job_schema.river_leader
    ADD CONSTRAINT river_leader_pkey PRIMARY KEY (name);


--
-- Name: river_migration river_migration_pkey1; Type: CONSTRAINT; Schema: fixture_job_schema; Owner: -
--

ALTER TABLE ONLY fixture_job_schema.river_migration
    ADD CONSTRAINT river_migration_pkey1 PRIMARY KEY (line, version);


--
-- Name: river_notification river_notification_pkey; Type: CONSTRAINT; Schema: fixture_job_schema; Owner: -
--

ALTER TABLE ONLY fixture_job_schema.river_notification
    ADD CONSTRAINT river_notification_pkey PRIMARY KEY (id);


--
-- Name: river_queue river_queue_pkey; Type: CONSTRAINT; Schema: fixture_job_schema; Owner: -
--

ALTER TABLE ONLY fixture_job_schema.river_queue
    ADD CONSTRAINT river_queue_pkey PRIMARY KEY (name);


--
-- Name: helve_access_tokens helve_access_tokens_hash_key; Type: CONSTRAINT; Schema: fixture_schema; Owner: -
--

ALTER TABLE ONLY fixture_schema.helve_access_tokens
    ADD CONSTRAINT helve_access_tokens_hash_key UNIQUE (hash);


--
-- Name: helve_access_tokens helve_access_tokens_pkey; Type: CONSTRAINT; Schema: fixture_schema; Owner: -
--

ALTER TABLE ONLY fixture_schema.helve_access_tokens
    ADD CONSTRAINT helve_access_tokens_pkey PRIMARY KEY (id);


--
-- Name: helve_audit helve_audit_pkey; Type: CONSTRAINT; Schema: fixture_schema; Owner: -
--

ALTER TABLE ONLY fixture_schema.helve_audit
    ADD CONSTRAINT helve_audit_pkey PRIMARY KEY (seq);


--
-- Name: helve_connections helve_connections_hash_key; Type: CONSTRAINT; Schema: fixture_schema; Owner: -
--

ALTER TABLE ONLY fixture_schema.helve_connections
    ADD CONSTRAINT helve_connections_hash_key UNIQUE (hash);


--
-- Name: helve_connections helve_connections_pkey; Type: CONSTRAINT; Schema: fixture_schema; Owner: -
--

ALTER TABLE ONLY fixture_schema.helve_connections
    ADD CONSTRAINT helve_connections_pkey PRIMARY KEY (id);


--
-- Name: helve_grants helve_grants_hash_key; Type: CONSTRAINT; Schema: fixture_schema; Owner: -
--

ALTER TABLE ONLY fixture_schema.helve_grants
    ADD CONSTRAINT helve_grants_hash_key UNIQUE (hash);


--
-- Name: helve_grants helve_grants_pkey; Type: CONSTRAINT; Schema: fixture_schema; Owner: -
--

ALTER TABLE ONLY fixture_schema.helve_grants
    ADD CONSTRAINT helve_grants_pkey PRIMARY KEY (id);


--
-- Name: helve_idempotency_keys helve_idempotency_keys_pkey; Type: CONSTRAINT; Schema: fixture_schema; Owner: -
--

ALTER TABLE ONLY fixture_schema.helve_idempotency_keys
    ADD CONSTRAINT helve_idempotency_keys_pkey PRIMARY KEY (digest);


--
-- Name: helve_journal helve_journal_pkey; Type: CONSTRAINT; Schema: fixture_schema; Owner: -
--

ALTER TABLE ONLY fixture_schema.helve_journal
    ADD CONSTRAINT helve_journal_pkey PRIMARY KEY (id);


--
-- Name: helve_meta helve_meta_pkey; Type: CONSTRAINT; Schema: fixture_schema; Owner: -
--

ALTER TABLE ONLY fixture_schema.helve_meta
    ADD CONSTRAINT helve_meta_pkey PRIMARY KEY (name);


--
-- Name: helve_ops helve_ops_id_key; Type: CONSTRAINT; Schema: fixture_schema; Owner: -
--

ALTER TABLE ONLY fixture_schema.helve_ops
    ADD CONSTRAINT helve_ops_id_key UNIQUE (id);


--
-- Name: helve_ops helve_ops_pkey; Type: CONSTRAINT; Schema: fixture_schema; Owner: -
--

ALTER TABLE ONLY fixture_schema.helve_ops
    ADD CONSTRAINT helve_ops_pkey PRIMARY KEY (seq);


--
-- Name: helve_parts helve_parts_operation_name_key; Type: CONSTRAINT; Schema: fixture_schema; Owner: -
--

ALTER TABLE ONLY fixture_schema.helve_parts
    ADD CONSTRAINT helve_parts_operation_name_key UNIQUE (operation, name);


--
-- Name: helve_parts helve_parts_pkey; Type: CONSTRAINT; Schema: fixture_schema; Owner: -
--

ALTER TABLE ONLY fixture_schema.helve_parts
    ADD CONSTRAINT helve_parts_pkey PRIMARY KEY (seq);


--
-- Name: helve_sessions helve_sessions_hash_key; Type: CONSTRAINT; Schema: fixture_schema; Owner: -
--

ALTER TABLE ONLY fixture_schema.helve_sessions
    ADD CONSTRAINT helve_sessions_hash_key UNIQUE (hash);


--
-- Name: helve_sessions helve_sessions_pkey; Type: CONSTRAINT; Schema: fixture_schema; Owner: -
--

ALTER TABLE ONLY fixture_schema.helve_sessions
    ADD CONSTRAINT helve_sessions_pkey PRIMARY KEY (id);


--
-- Name: helve_usage helve_usage_pkey; Type: CONSTRAINT; Schema: fixture_schema; Owner: -
--

ALTER TABLE ONLY fixture_schema.helve_usage
    ADD CONSTRAINT helve_usage_pkey PRIMARY KEY (hour, tool);


--
-- Name: river_job_args_index; Type: INDEX; Schema: fixture_job_schema; Owner: -
--

CREATE INDEX river_job_args_index ON fixture_job_schema.river_job USING gin (args);


--
-- Name: river_job_kind; Type: INDEX; Schema: fixture_job_schema; Owner: -
--

CREATE INDEX river_job_kind ON fixture_job_schema.river_job USING btree (kind);


--
-- Name: river_job_metadata_index; Type: INDEX; Schema: fixture_job_schema; Owner: -
--

CREATE INDEX river_job_metadata_index ON fixture_job_schema.river_job USING gin (metadata);


--
-- Name: river_job_prioritized_fetching_index; Type: INDEX; Schema: fixture_job_schema; Owner: -
--

CREATE INDEX river_job_prioritized_fetching_index ON fixture_job_schema.river_job USING btree (state, queue, priority, scheduled_at, id);


--
-- Name: river_job_state_and_finalized_at_index; Type: INDEX; Schema: fixture_job_schema; Owner: -
--

CREATE INDEX river_job_state_and_finalized_at_index ON fixture_job_schema.river_job USING btree (state, finalized_at) WHERE (finalized_at IS NOT NULL);


--
-- Name: river_job_unique_idx; Type: INDEX; Schema: fixture_job_schema; Owner: -
--

CREATE UNIQUE INDEX river_job_unique_idx ON fixture_job_schema.river_job USING btree (unique_key) WHERE ((unique_key IS NOT NULL) AND (unique_states IS NOT NULL) AND fixture_job_schema.river_job_state_in_bitmask(unique_states, state));


--
-- Name: river_notification_created_at_idx; Type: INDEX; Schema: fixture_job_schema; Owner: -
--

CREATE INDEX river_notification_created_at_idx ON fixture_job_schema.river_notification USING btree (created_at);


--
-- Name: river_notification_topic_id_idx; Type: INDEX; Schema: fixture_job_schema; Owner: -
--

CREATE INDEX river_notification_topic_id_idx ON fixture_job_schema.river_notification USING btree (topic, id);


--
-- Name: helve_audit_operation; Type: INDEX; Schema: fixture_schema; Owner: -
--

CREATE INDEX helve_audit_operation ON fixture_schema.helve_audit USING btree (operation, seq) WHERE (operation <> ''::text);


--
-- Name: helve_audit_outcome; Type: INDEX; Schema: fixture_schema; Owner: -
--

CREATE INDEX helve_audit_outcome ON fixture_schema.helve_audit USING btree (outcome, seq);


--
-- Name: helve_audit_principal; Type: INDEX; Schema: fixture_schema; Owner: -
--

CREATE INDEX helve_audit_principal ON fixture_schema.helve_audit USING btree (principal, seq);


--
-- Name: helve_audit_tool; Type: INDEX; Schema: fixture_schema; Owner: -
--

CREATE INDEX helve_audit_tool ON fixture_schema.helve_audit USING btree (tool, seq);


--
-- Name: helve_grants_principal; Type: INDEX; Schema: fixture_schema; Owner: -
--

CREATE INDEX helve_grants_principal ON fixture_schema.helve_grants USING btree (principal);


--
-- Name: helve_idempotency_keys_operation; Type: INDEX; Schema: fixture_schema; Owner: -
--

CREATE INDEX helve_idempotency_keys_operation ON fixture_schema.helve_idempotency_keys USING btree (operation);


--
-- Name: helve_journal_operation; Type: INDEX; Schema: fixture_schema; Owner: -
--

CREATE INDEX helve_journal_operation ON fixture_schema.helve_journal USING btree (operation) WHERE (operation <> ''::text);


--
-- Name: helve_ops_approvers; Type: INDEX; Schema: fixture_schema; Owner: -
--

CREATE INDEX helve_ops_approvers ON fixture_schema.helve_ops USING btree (approvers, seq) WHERE (approvers <> ''::text);


--
-- Name: helve_ops_conversation; Type: INDEX; Schema: fixture_schema; Owner: -
--

CREATE INDEX helve_ops_conversation ON fixture_schema.helve_ops USING btree (conversation, seq) WHERE (conversation <> ''::text);


--
-- Name: helve_ops_digest; Type: INDEX; Schema: fixture_schema; Owner: -
--

CREATE INDEX helve_ops_digest ON fixture_schema.helve_ops USING btree (digest) WHERE (digest <> ''::text);


--
-- Name: helve_ops_due; Type: INDEX; Schema: fixture_schema; Owner: -
--

CREATE INDEX helve_ops_due ON fixture_schema.helve_ops USING btree (due_at) WHERE (due_at > 0);


--
-- Name: helve_ops_inbox; Type: INDEX; Schema: fixture_schema; Owner: -
--

CREATE INDEX helve_ops_inbox ON fixture_schema.helve_ops USING btree (principal, state, seq);


--
-- Name: helve_ops_principal; Type: INDEX; Schema: fixture_schema; Owner: -
--

CREATE INDEX helve_ops_principal ON fixture_schema.helve_ops USING btree (principal, seq);


--
-- Name: helve_ops_slot; Type: INDEX; Schema: fixture_schema; Owner: -
--

CREATE UNIQUE INDEX helve_ops_slot ON fixture_schema.helve_ops USING btree (slot) WHERE (slot <> ''::text);


--
-- Name: helve_ops_state; Type: INDEX; Schema: fixture_schema; Owner: -
--

CREATE INDEX helve_ops_state ON fixture_schema.helve_ops USING btree (state, seq);


--
-- Name: helve_ops_team_inbox; Type: INDEX; Schema: fixture_schema; Owner: -
--

CREATE INDEX helve_ops_team_inbox ON fixture_schema.helve_ops USING btree (approvers, state, seq) WHERE (approvers <> ''::text);


--
-- Name: helve_ops_tenant; Type: INDEX; Schema: fixture_schema; Owner: -
--

CREATE INDEX helve_ops_tenant ON fixture_schema.helve_ops USING btree (tenant, seq) WHERE (tenant <> ''::text);


--
-- Name: helve_ops_tool; Type: INDEX; Schema: fixture_schema; Owner: -
--

CREATE INDEX helve_ops_tool ON fixture_schema.helve_ops USING btree (tool, seq);


--
-- Name: helve_audit helve_audit_outdated; Type: TRIGGER; Schema: fixture_schema; Owner: -
--

CREATE TRIGGER helve_audit_outdated BEFORE INSERT ON fixture_schema.helve_audit FOR EACH ROW WHEN ((new.generation IS NULL)) EXECUTE FUNCTION fixture_schema.helve_outdated_record();


--
-- PostgreSQL database dump complete
--


