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

INSERT INTO fixture_job_schema.river_migration VALUES ('main', 1, '2026-12-31 08:13:14.497736+00');
INSERT INTO fixture_job_schema.river_migration VALUES ('main', 2, '2026-12-31 08:13:14.501068+00');
INSERT INTO fixture_job_schema.river_migration VALUES ('main', 3, '2026-12-31 08:13:14.510594+00');
INSERT INTO fixture_job_schema.river_migration VALUES ('main', 4, '2026-12-31 08:13:14.511825+00');
INSERT INTO fixture_job_schema.river_migration VALUES ('main', 5, '2026-12-31 08:13:14.515922+00');
INSERT INTO fixture_job_schema.river_migration VALUES ('main', 6, '2026-12-31 08:13:14.5262+00');
INSERT INTO fixture_job_schema.river_migration VALUES ('main', 7, '2026-12-31 08:13:14.528822+00');
INSERT INTO fixture_job_schema.river_migration VALUES ('main', 8, '2026-12-31 08:13:14.534823+00');


--
-- Data for Name: river_notification; Type: TABLE DATA; Schema: fixture_job_schema; Owner: -
--



--
-- Data for Name: river_queue; Type: TABLE DATA; Schema: fixture_job_schema; Owner: -
--

INSERT INTO fixture_job_schema.river_queue VALUES ('notifications', '2026-12-31 08:13:14.548701+00', '{}', NULL, '2026-12-31 08:13:14.780483+00');
INSERT INTO fixture_job_schema.river_queue VALUES ('news', '2026-12-31 08:13:14.549963+00', '{}', NULL, '2026-12-31 08:13:14.784793+00');
INSERT INTO fixture_job_schema.river_queue VALUES ('operations', '2026-12-31 08:13:14.551489+00', '{}', NULL, '2026-12-31 08:13:14.786219+00');


--
-- Data for Name: helve_access_tokens; Type: TABLE DATA; Schema: fixture_schema; Owner: -
--

INSERT INTO fixture_schema.helve_access_tokens VALUES ('tok_74essudp4duh', 'd65ca95878fc714d85f878f6527f5b65505173d8484caf4e342b5083b592531e', 'ann@example.com', '', 0, 2, '\xf583e5e0dce08e5f409aee3c0d0fd742f54a11696b412d1932df30cf7b129093ea4290fa678c189a00d9514f0ee1b502b9a2c3a4c80fc6c1c8edebc7394d1adcdf0205ef2008fd370cbbfa5ebf5c05feebb321eb69ef7b91d3af09c1ea6998262ac91991424aceb5f882a80316e4bf6671df8e52dc');
INSERT INTO fixture_schema.helve_access_tokens VALUES ('tok_pxa5vc4fblhg', '371224ce87d6c34448aca279bc67d99a4d866c8419bf22b0703932807f8e25b7', 'bob@example.com', '', 0, 2, '\x211c7d6c2843f2bb1fc1f779c3a583d91c6eb50991815e763e63778cc0131b2d00be8e5260afa23c147eae9aafbb8e958aca382efaf5057e84a2ed5784b3ab87ccfb8accff6cd6a71852a0ea5c845f7dd1b89ccb56261b16b35594e3a3fbe31049bd070c025a43a157500170de9bf1f2551278851d');
INSERT INTO fixture_schema.helve_access_tokens VALUES ('tok_y44tizlcewtc', '5d3f1a853f22845a9da157388df79eee89e68336d5e344966f958779354bf9f7', 'lee@example.com', '', 0, 2, '\x34e6741f97a3a834e14dfb6cc06311232cdd92b39653712948342eec7706ceaef0c43f0a02f090169b5dacfab4eccd8ac1ed5259b46b8578f91be1878af71277663d92044c0a9782467e172f464ceaece5e10ba99b02ba9c817c2d1cfdc492ff185400f07a88bf6178677b6f4ce11ac72152693b8d76b45c4a98dcef86870b7a972c100b0f1edff7');
INSERT INTO fixture_schema.helve_access_tokens VALUES ('tok_vejnn7cozga3', '44d03af3ef1c82c896cc47ec8e538c70a19046b22e36e538e8627a487ba0b37d', 'sam@example.com', '', 0, 2, '\x68f0c32be4eccc2199cc35d6d0e3833f05a2f7c5253320cc6dd2328de4c4d11d131ca09c66205970d0f2d01f50900b41576605fd416af6791a479708c61dd2a2d067dda63f0fa8fe2f1afcc21c8ecf11b6ff7f6c96b862334f475c5468bf90d974109a72e64af6c871e6143ab3c6dc8d6994d3353daddb6065d4d345fecbb7b18e1f728faf11bec7b2');


--
-- Data for Name: helve_audit; Type: TABLE DATA; Schema: fixture_schema; Owner: -
--

INSERT INTO fixture_schema.helve_audit VALUES (12, 1798704794576766, 'note', 'pruning', 'operator', 'operator', '', '', '', '', '', '', 'began to prune what is from before 2026-12-31T08:13:14Z', 0, 0, 'b33c5bb01cff21ba37027ef99cdd2420256db1eaf30e39c05c6ad26d6850693d', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (13, 1798704794583736, 'note', 'pruned', 'operator', 'operator', '', '', '', '', '', '', 'pruned 1 operations and 11 records from before 2026-12-31T08:13:14Z', 0, 0, 'a98837303d00e0ea4d725ceb5eb3219c558c65b2f9fcf540facb3b222885e4dc', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (22, 1798704794591061, 'note', 'erasing', 'operator', 'operator', '', '', '', '', '', '', 'began to erase a user', 0, 0, '0c2a1d730f58fce58b216b336fb15b6623fd98aa28ccfb9666abc470501d6061', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (23, 1798704794597523, 'note', 'erased', 'operator', 'operator', '', '', '', '', '', '', 'erased a user: 1 operations were deleted and 8 records changed', 0, 0, '9134caf014b215a8667bcb213535dbbcf527a9697ca8bb980ac56023d270c17f', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (24, 1798704794598344, 'call', 'ok', 'ann@example.com via tok_74essudp4duh', 'ann@example.com', 'set_price_before', 'R1', '', '', '', '{}', 'read by Helve for op_png5ouqxpiro5qp4vmt3.', 0, 67, '9f3a10c477069332add7e4a38a9068bc3bad618ddea6e9a76b1c825db7b3bff8', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (25, 1798704794598730, 'call', 'pending', 'ann@example.com via tok_74essudp4duh', 'ann@example.com', 'set_price', 'R3', 'op_png5ouqxpiro5qp4vmt3', '', '', '{"item":"lamp","price":12}', '', 0, 0, 'e8cdf2c44f404f8b110de9c87b4b0debff30e53d0a963040d569fbfd963c913c', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (26, 1798704794599816, 'decision', 'approved', 'ann@example.com via tok_74essudp4duh', 'ann@example.com', 'set_price', 'R3', 'op_png5ouqxpiro5qp4vmt3', '', '', '', '', 0, 0, '2251bc1e1d6a8675ab94010333a0312a18022fbfa7f28049a49a31d5c3323caf', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (27, 1798704794601778, 'call', 'ok', 'ann@example.com via tok_74essudp4duh', 'ann@example.com', 'set_price_before', 'R1', '', '', '', '{}', 'read by Helve for op_png5ouqxpiro5qp4vmt3.', 0, 60, 'fa6dad2b6726b8aaab44933cf942e78ef98ddf14e5379a91743ee530ce3d9a94', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (28, 1798704794602283, 'run', 'running', '', 'ann@example.com', 'set_price', 'R3', 'op_png5ouqxpiro5qp4vmt3', '', '', '', '', 0, 0, 'c1b2f2257ceb6c0c03370526eebcfdd3c2a57df6baf2ccb5f2528b2618fa6c30', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (29, 1798704794603132, 'call', 'ok', 'ann@example.com via tok_74essudp4duh', 'ann@example.com', 'set_price_before', 'R1', '', '', '', '{}', 'read by Helve for op_png5ouqxpiro5qp4vmt3.', 0, 60, '631b841e183bd8488a7784875807c87510b73d25d53e7074a0a2304a881320fc', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (30, 1798704794603730, 'run', 'succeeded', '', 'ann@example.com', 'set_price', 'R3', 'op_png5ouqxpiro5qp4vmt3', '', '', '', '', 0, 748, '3a39e965e4721794ff9830658b080b938b73ec4c90b20db4e210dea7ebeac329', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (31, 1798704794604963, 'call', 'ok', 'ann@example.com via tok_74essudp4duh', 'ann@example.com', 'set_price_before', 'R1', '', '', '', '{}', 'read by Helve for op_png5ouoamec5gqoumb25.', 0, 36, '5db03f2d6040883379166109e4e42174749549e119e0d3b0a1e4a77b10aa8fdc', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (14, 1798704794584042, 'note', 'ok', 'operator', 'operator', '', '', '', '', '', '', 'created tok_skqoimz7hwog, a token for [erased] as user', 0, 0, 'c6cbd3dcd7642f01da50003af3b5b6f11fa0afee335b625bd7f9c4d2e6fc0d40', 1, '2:904f2f7b523039593639f27d6219ec8c2b6a58a18b0eaad3a77033446acf4f23 a98837303d00e0ea4d725ceb5eb3219c558c65b2f9fcf540facb3b222885e4dc');
INSERT INTO fixture_schema.helve_audit VALUES (15, 1798704794585032, 'call', 'ok', '[erased]', '[erased]', 'set_price_before', 'R1', '', '', '', '', '[erased]', 0, 60, '1924be5e50c4e9ecac936f691506e364416c302b70ad5a28ccbfbc3b4802b3fb', 1, '2:73e76296edc9c7abe5ae3cc186e4715a4fcf490f1f2f137288be5e21186e3b3d c6cbd3dcd7642f01da50003af3b5b6f11fa0afee335b625bd7f9c4d2e6fc0d40');
INSERT INTO fixture_schema.helve_audit VALUES (16, 1798704794585357, 'call', 'pending', '[erased]', '[erased]', 'set_price', 'R3', 'op_png5ourblfpzppd3s2fp', '', '', '', '', 0, 0, '9cfa9b889e17df19988cc03bc55c0058e67ff1de945ce7781b2b786d5a9f901a', 1, '2:53d97b61acdd9db84f1e7fda714596da8ed7dcd6c8e193d58174c56d0851d45b 1924be5e50c4e9ecac936f691506e364416c302b70ad5a28ccbfbc3b4802b3fb');
INSERT INTO fixture_schema.helve_audit VALUES (17, 1798704794586276, 'decision', 'approved', '[erased]', '[erased]', 'set_price', 'R3', 'op_png5ourblfpzppd3s2fp', '', '', '', '', 0, 0, '3665c5e2225fa5563e98614d704a0fe681725d919eaeb6609465fa39ea760a60', 1, '2:88e1f4e293a2d4d4b6422ceeb4c8a9bb97ee067e39306eda6145e4f7588f9906 9cfa9b889e17df19988cc03bc55c0058e67ff1de945ce7781b2b786d5a9f901a');
INSERT INTO fixture_schema.helve_audit VALUES (18, 1798704794588087, 'call', 'ok', '[erased]', '[erased]', 'set_price_before', 'R1', '', '', '', '', '[erased]', 0, 49, '75263ff68a540dc3a483281a0967966a0fb70624b7528b2381c8f5a6ccbcd833', 1, '2:00fb25c29e137a1cc20535f053b5762408f6045ace6d290ea04bb3c14c19fa6e 3665c5e2225fa5563e98614d704a0fe681725d919eaeb6609465fa39ea760a60');
INSERT INTO fixture_schema.helve_audit VALUES (19, 1798704794588500, 'run', 'running', '', '[erased]', 'set_price', 'R3', 'op_png5ourblfpzppd3s2fp', '', '', '', '', 0, 0, '20cdcf80be4f8eeb3911ad3a73749588f2ad9ab8726d48c650dee38975ee5ad3', 1, '2:f05397b4be4a0eecbe58bba05ae6cab337f8bd3868b42a9d97b9f1a35311faea 75263ff68a540dc3a483281a0967966a0fb70624b7528b2381c8f5a6ccbcd833');
INSERT INTO fixture_schema.helve_audit VALUES (32, 1798704794605796, 'call', 'pending', 'ann@example.com via tok_74essudp4duh', 'ann@example.com', 'set_price', 'R3', 'op_png5ouoamec5gqoumb25', '', '', '{"item":"desk","price":5000}', '', 0, 0, '7cd2f9122c5d3926383e72112866abe5afbcdd07fd96e44aa4247c07ff02c971', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (33, 1798704794610857, 'call', 'ok', 'ann@example.com via tok_74essudp4duh', 'ann@example.com', 'set_price_before', 'R1', '', '', '', '{}', 'read by Helve for op_png5oufwv3dgxvvn4mzl.', 0, 75, '867075e9b1840ba944d805fcb458be78e36adef3ed4a63bf81e53640c8e01c07', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (34, 1798704794611384, 'call', 'pending', 'ann@example.com via tok_74essudp4duh', 'ann@example.com', 'set_price', 'R3', 'op_png5oufwv3dgxvvn4mzl', '', '', '{"item":"desk","price":500}', '', 0, 0, '2df4edaf63924faf2eddcf49d81c4956f713b4f2810bc1c1099bcc0510fa3395', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (35, 1798704794611384, 'decision', 'denied', 'ann@example.com via tok_74essudp4duh', 'ann@example.com', 'set_price', 'R3', 'op_png5ouoamec5gqoumb25', '', '', '', 'edited by ann@example.com: price is now 500, not 5000', 0, 0, '3d9b8888dd10557dcc161902d0127e4fbb254bffcccd7352b33a1c94444a3ea0', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (36, 1798704794613551, 'call', 'ok', 'ann@example.com via tok_74essudp4duh', 'ann@example.com', 'set_price_before', 'R1', '', '', '', '{}', 'read by Helve for op_png5ouzxndy3dh3tquq3.', 0, 85, '81cb29fb4a8a07a19bd122e0bae7975431659d43fd2eaeff57f05e6a769dac3b', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (37, 1798704794613958, 'call', 'pending', 'ann@example.com via tok_74essudp4duh', 'ann@example.com', 'set_price', 'R3', 'op_png5ouzxndy3dh3tquq3', '', '', '{"item":"sofa","price":13}', '', 0, 0, 'b0fd160b4d8cc97e193de476e14c8873e5a4c2e4230668af427ae600c1ed9d30', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (38, 1798704794614673, 'decision', 'approved', 'ann@example.com via tok_74essudp4duh', 'ann@example.com', 'set_price', 'R3', 'op_png5ouzxndy3dh3tquq3', '', '', '', '', 0, 0, 'af0f4278c563e1d4d2426ce218fc0ab778fdaf536d9ad2a908b9c357051938d9', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (45, 1798704794620782, 'undo', 'trying', '', 'ann@example.com', 'set_price', 'R3', 'op_png5ouzxndy3dh3tquq3', '', '', '', '', 0, 0, 'b3a7a0302f8d4884249b4c762ba005909bd34e4e7e04a7740101fdaa289f412e', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (46, 1798704794622517, 'call', 'ok', 'ann@example.com via tok_74essudp4duh', 'ann@example.com', 'set_price_before', 'R1', '', '', '', '{}', 'read by Helve for op_png5ouzxndy3dh3tquq3.', 0, 36, '37c223d7e852865c9fae180f1746d7c2ba73c09a5e8a3e717e99a2d85bc99555', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (47, 1798704794623398, 'call', 'ok', 'ann@example.com via tok_74essudp4duh', 'ann@example.com', 'set_price_before', 'R1', '', '', '', '{}', 'read by Helve for op_png5ouzxndy3dh3tquq3.', 0, 34, '68ca4e9f86181061ecafa505d4199bb9ded347dd046a416b3123fc3ae5782e9a', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (48, 1798704794623804, 'undo', 'undone', '', 'ann@example.com', 'set_price', 'R3', 'op_png5ouzxndy3dh3tquq3', '', '', '', '', 0, 0, 'f409c8cb5e39da548c4169b3c0add0c8f9138215006450a683d63f9bdaa7872b', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (49, 1798704794625244, 'call', 'ok', 'bob@example.com via tok_pxa5vc4fblhg', 'bob@example.com', 'set_price_before', 'R1', '', '', '', '{}', 'read by Helve for op_png5ouhgyub4ieqzz5rj.', 0, 77, '424425e4f58e37726ce5efbdbf19be4de08887ccd38373cd48ddcc591fd27301', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (50, 1798704794625945, 'call', 'pending', 'bob@example.com via tok_pxa5vc4fblhg', 'bob@example.com', 'set_price', 'R3', 'op_png5ouhgyub4ieqzz5rj', '', '', '{"item":"chair","price":11}', '', 0, 0, '9d8602c1ae114272bcb8a545bf3539d6ae86805230ae902f6922f24861d63b40', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (51, 1798704794627086, 'decision', 'approved', 'bob@example.com via tok_pxa5vc4fblhg', 'bob@example.com', 'set_price', 'R3', 'op_png5ouhgyub4ieqzz5rj', '', '', '', '', 0, 0, '76000026a2e7802b498901b812a64cecf7add8f67bf033094c9e98a18d771b75', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (52, 1798704794627086, 'decision', 'granted', 'bob@example.com via tok_pxa5vc4fblhg', 'bob@example.com', 'set_price', 'R3', 'op_png5ouhgyub4ieqzz5rj', '', '', '', 'grant_a3ehwpxjll7n2h approves up to 1 later calls until 2026-12-31T09:13:14Z', 0, 0, 'b0f061d2fcffec8db88736ccb9a48ebd3c45ab305699f5a4ef182c448313aa42', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (55, 1798704794635672, 'call', 'ok', 'bob@example.com via tok_pxa5vc4fblhg', 'bob@example.com', 'set_price_before', 'R1', '', '', '', '{}', 'read by Helve for op_png5ouhgyub4ieqzz5rj.', 0, 51, '84af698148c78e9b0c6dba812166c917203e67906c8cdf493766bdc9f2be4287', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (56, 1798704794636405, 'run', 'succeeded', '', 'bob@example.com', 'set_price', 'R3', 'op_png5ouhgyub4ieqzz5rj', '', '', '', '', 0, 869, '730d28afd02d6f44beccc576b2414a0a442b2ce1413adb82fe0e55bcc8c56bef', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (57, 1798704794637951, 'decision', 'revoked', 'bob@example.com via tok_pxa5vc4fblhg', 'bob@example.com', 'set_price', '', '', '', '', '', 'the grant grant_a3ehwpxjll7n2h has ended: it was revoked', 0, 0, '02c5fd2431370341a2fd059a91d577e4cdc1634023a20ce7ab7b9ca316c4a2b1', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (58, 1798704794639061, 'note', 'connected', 'ann@example.com via tok_74essudp4duh', 'ann@example.com', '', '', '', '', '', '', 'connected their account to the source helpdesk', 0, 0, '164d3759ff58cfe8d02b0695712e992beface753f5835c0ccd40da8de8a8bb46', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (39, 1798704794616359, 'call', 'ok', 'ann@example.com via tok_74essudp4duh', 'ann@example.com', 'set_price_before', 'R1', '', '', '', '{}', 'read by Helve for op_png5ouzxndy3dh3tquq3.', 0, 35, '45ff241b25828f8696cf009af8ed902431646eb7772c5318861495d8d353fe06', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (40, 1798704794616816, 'run', 'running', '', 'ann@example.com', 'set_price', 'R3', 'op_png5ouzxndy3dh3tquq3', '', '', '', '', 0, 0, '6203eeeef58a9f71c7c6e4f0cfbe7914594446e859bb7283e12060d3378cdfda', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (41, 1798704794617909, 'call', 'ok', 'ann@example.com via tok_74essudp4duh', 'ann@example.com', 'set_price_before', 'R1', '', '', '', '{}', 'read by Helve for op_png5ouzxndy3dh3tquq3.', 0, 204, '81283a70cb8d1dee484f1b434e854e9e3e0dbe981879ccbbc13eb2aa982cc664', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (42, 1798704794618360, 'run', 'succeeded', '', 'ann@example.com', 'set_price', 'R3', 'op_png5ouzxndy3dh3tquq3', '', '', '', '', 0, 810, 'b6af49bde9be1a58923afec2468dde500f4adebb53575e70a7a9d072de063fb6', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (43, 1798704794619862, 'undo', 'asked', 'ann@example.com via tok_74essudp4duh', 'ann@example.com', 'set_price', 'R3', 'op_png5ouzxndy3dh3tquq3', '', '', '', 'to undo, in this order: op_png5ouzxndy3dh3tquq3', 0, 0, 'a2cc07617116f16ba86c54250759708e5237eba79b41477ee213de94918e394e', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (44, 1798704794619862, 'undo', 'undoing', 'ann@example.com via tok_74essudp4duh', 'ann@example.com', 'set_price', 'R3', 'op_png5ouzxndy3dh3tquq3', '', '', '', 'as part of the undo job op_png5ouzxndy3dh3tquq3', 0, 0, 'b782998e2d543334d3833814fcb27826c519b146e1bafb7f9c191107d91fd2da', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (53, 1798704794631922, 'call', 'ok', 'bob@example.com via tok_pxa5vc4fblhg', 'bob@example.com', 'set_price_before', 'R1', '', '', '', '{}', 'read by Helve for op_png5ouhgyub4ieqzz5rj.', 0, 60, 'db7faf711924a87f0108871cbae4ab4030e1439a0b5d9f4023a5961c3d08c04b', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (54, 1798704794634071, 'run', 'running', '', 'bob@example.com', 'set_price', 'R3', 'op_png5ouhgyub4ieqzz5rj', '', '', '', '', 0, 0, '43f4187c95275e7c71a45b23239d900e6a62f17f6e327d7b56f7020688be96e2', 1, '');
INSERT INTO fixture_schema.helve_audit VALUES (59, 1798704794776064, 'note', 'rotating', 'operator', 'operator', '', '', '', '', '', '', 'began to rotate the key', 0, 0, 'bbc01a1b7f692ea03d8cb03e7aa5d2c4ceb7172efd9446b8cbff8c05f3f0fb8d', 2, '');
INSERT INTO fixture_schema.helve_audit VALUES (20, 1798704794589268, 'call', 'ok', '[erased]', '[erased]', 'set_price_before', 'R1', '', '', '', '', '[erased]', 0, 36, 'ce4b54f533e604f644395b3edf4451b409ae83ab05352c86a090a8848e42795a', 1, '2:636f3c48c41cc4ca840e2ea58a7bfabfdc8bbda51082ef0738cc20ddaaa02864 20cdcf80be4f8eeb3911ad3a73749588f2ad9ab8726d48c650dee38975ee5ad3');
INSERT INTO fixture_schema.helve_audit VALUES (21, 1798704794589743, 'run', 'succeeded', '', '[erased]', 'set_price', 'R3', 'op_png5ourblfpzppd3s2fp', '', '', '', '', 0, 601, 'db8a385fc35f8b1249411de84c68c736615370c9e00718f66ecccbdde6199a72', 1, '2:9678c2162b64c11ede6b3086c520b135def336a2550e41852c08dc835c65a81f ce4b54f533e604f644395b3edf4451b409ae83ab05352c86a090a8848e42795a');
INSERT INTO fixture_schema.helve_audit VALUES (60, 1798704794817478, 'note', 'rotated', 'operator', 'operator', '', '', '', '', '', '', 'rotated the key, and sealed 21 values again', 0, 0, '59090fb5ebb87e1a0b627c930a875a5d1c6366596a0dcbe674a758aa9484e328', 2, '');


--
-- Data for Name: helve_connections; Type: TABLE DATA; Schema: fixture_schema; Owner: -
--

INSERT INTO fixture_schema.helve_connections VALUES ('273b0acf76d8b146998a4b7d2d7e4c1afa7b153b3533ae296ef1b7c1ea224e7a', '273b0acf76d8b146998a4b7d2d7e4c1afa7b153b3533ae296ef1b7c1ea224e7a', 'ann@example.com', '', 0, 2, '\x9fff1b9455dfb6b2308a3f436428635ba5bdde3a54aa43253ad54ee7a0131839c2cb50423b93c22aa4333daca014a685c12ddd79c01df4acc94bd7b025e2cba8d001ef16287d01c2e1d0028aa8a8c382f5a7c8ea98611ac05b4241db608f8a223f67c048fcaf31808f2a183efd64cf83fc5c3749dca7339d49e6a0a2c6e079c37564a18e3b5af3978fd9cc5fff855d48bf7580a90f8f9e5670c107df249a222e9385a0d4010935894f4efc1739f5dd79bd0fdb3aa1341c97e8480771e412a615777bb972c13ad78653e3583e2b7a4a5489fc8a89518255057ed9');


--
-- Data for Name: helve_grants; Type: TABLE DATA; Schema: fixture_schema; Owner: -
--

INSERT INTO fixture_schema.helve_grants VALUES ('grant_a3ehwpxjll7n2hcopy', 'grant_a3ehwpxjll7n2hcopy', 'bob@example.com', 'tok_pxa5vc4fblhg', 9682704794000000, 2, '\x119901381cdc0bf9f38a0886cfde0a17985205f38b3891c90ec92109141537c8d37512276c7cc293f3ff19cf026f1d8229f050793c2ddd5c819abdf31930b4bb3862f549a77293856e0890fef074eac3c85914d19a1daddd07e90fe9c15c62daf5bdf4e4b38931505b59b8aafbed16a746d2bdfe6abbf9f244a44ffd4867f0a6cc74825e25e498cabdd355838ab725ea1349cbd22152011a418ca3b596e8bf3ce1ecdf7733df89c0877f843c996665290af8558d4ad5d538e28e7d449730d6e28f69480f7688de406bd55491ca9537470f56b7346280c8e3d064bf54470b2625c6685a43784bedbcf8f0b14302b257b841a112202a957a9245ec96a7fae8f350bf72654b111c7a6956a765560b682d80259fa1ceb28222106a9d59984c9b1c87b33e256de1d55aaa890ca69e2f7b83d651f6fc229a75ae16ca91072cca59be1c1924e6005d184dde3a5fcb1cd7921b86a98edbd0e1049b009eb295d0dfe6a3e6273f22310848db8578adb1aea2c2cfc930e20b228b057b0ac7cd66d9f5560d2cae3ee920472d2f43de9b9dc649793a53afc21ee476498759ce613802431913e8e7c08a15d45499178457762972489905487ad497dff94569170a38e8faf8ee15bd26ac3052b2efe047f14d381a8995d75ad8d4067b5abfd5d9');
INSERT INTO fixture_schema.helve_grants VALUES ('grant_a3ehwpxjll7n2h', 'grant_a3ehwpxjll7n2h', 'bob@example.com', 'tok_pxa5vc4fblhg', 1798708394627086, 2, '\x7c43ecef71992ede4713365372c3b82ff508efd741f6f63663ebc47e41b4fe3695b00324b180929ad7898e5f6d817c812a49fa24e0cac8d5ad60792e00e2420c7bfae4b3fcbee7cf2e3f45582a0d27b3510727f3d715320d5e2726a389831c9a2cb8c721a6b5d132d5e78523b629fe95c383056a98256e7d40723777f78ac0eaa6431fc1cdbce0e5118a0be824cfcb81a822df378eb078174f1f835ecdb8689f93385b8cb284f9ba99485acbf86538ce48ed825b85aa3557a53333ee3d55743b8569053f7b03fab54cffd29dae61ee031a68954789c00a425bc7b4054ed3e05dacc09598799fe06df8b4c2925aaa3721d4068a96dab96443945688fa71d22050758e7e9274d926b60a94f1630ed61b6c360053835bee69147882fad1ecf0734516c8e33705617c73a7b663e43315ed442e75795f94689c49958a447e5fca6ac12f839e3e433c44c9c7c7e31174210491bd48673b72cce67e4ed05dfb2ee930473dff4434ab56a600c1c940bfc151c35bcac995760c58ca743d0b7455ce58d5eea90a8d9ba6e36fd20f0cbe7ff24631766caa0f971ee851277dcf5d26ad543b7578d05cf196299ef32f9294a3ad88ba9c04b1c9401c7182872d0fcb668d036ac4b3c6c3a9d0f69d3c674eba59976454f7e73a3c914c15e737ca7b6cafb661b15d03f7a3f384a3a749b7');


--
-- Data for Name: helve_idempotency_keys; Type: TABLE DATA; Schema: fixture_schema; Owner: -
--



--
-- Data for Name: helve_journal; Type: TABLE DATA; Schema: fixture_schema; Owner: -
--



--
-- Data for Name: helve_meta; Type: TABLE DATA; Schema: fixture_schema; Owner: -
--

INSERT INTO fixture_schema.helve_meta VALUES ('format', '2');
INSERT INTO fixture_schema.helve_meta VALUES ('admin', 'created');
INSERT INTO fixture_schema.helve_meta VALUES ('pruned', '2:50dde504617c74dd2d06c36a36438363c50c4fc0a84c4af84c9cb54fcdb053d2 {"head":{"Seq":11,"MAC":"4a2edcbcc4eb5de26a6371fc3469fcf6bf53c19557b1c4a746b7ca56ee854ce9"},"spared":{"count":0,"sum":0}}');
INSERT INTO fixture_schema.helve_meta VALUES ('keyring', 'jGIh9N9HpsOzgs/UTHaijBnxv82X9um20NHUpeWgTGTKqkOZZiJxVhWRIA1HR+p13TUFyaluTaHSFUHsXNtSBsttlwitltrD8bPD4GV7hVVkIRvftA76jbNCGzfAXpIWnnUcKT4cnc+57gDrFxC3TjmLzQg4YiKj5mDK7beU5XlIfw7HAmjSeHp+Utr+47cHUWgA62YQVwfZN8/d1yb8teE2UO+2ttQIiCbotDvcRPSc4x2GYdkDd4tULQs+w5lbXmxESiSl9kZtLImLUiiL2cpRDSy3oV4nE8f38pTisGqTku5bcPN/2UC111Ww9O33IjWYjqsle99OMrrHWTdGT+nIxRhLSfbadGmA9QQBbpe1LTqSPdf/Xcby3TQDxWPLLninPZ6bRDsysPIx0Vj8pq6XmDDOdtxOTQHiw3RcyhtYBfA32vnUaRxr4+mHJKXOM96y9vI+FcFBjNF5ww==');
INSERT INTO fixture_schema.helve_meta VALUES ('generation', '2');
INSERT INTO fixture_schema.helve_meta VALUES ('head', '60:59090fb5ebb87e1a0b627c930a875a5d1c6366596a0dcbe674a758aa9484e328');


--
-- Data for Name: helve_ops; Type: TABLE DATA; Schema: fixture_schema; Owner: -
--

INSERT INTO fixture_schema.helve_ops VALUES (3, 'op_png5ouqxpiro5qp4vmt3', 4, 'succeeded', 'ann@example.com', 'tok_74essudp4duh', 'set_price', '', 'north', '', '', '', 0, 1018, 1798704794603730, 0, 0, '', 2, '\x4ce19d428c3f4de1973c71b2d84ca2885ca5e251b1e2bd63a4be8e3f3b5012773c016c440f223e0fb2bcc18b7ca22aa7d737d93868cfa3706eb62178a5c4fd22cd19f1092593ac27cafa4bd2e9d5d5123a4b8697b6d2d8cb8209ab175d2ba269bc7155b02928a8549cdbc90e5b5908c33858f240d69bdce29498f252116a84f2afd4b1bffeecc2fb3b5fefac253c9111622f9865f896b5a620d1d40d075ab6546f99458b1a1950522b0cb177fb2ac1b329fff004dc5ab4a592be124c00b94fadcff6363eecf9e7a45322602529fdf641afe7c06144cffb994f1c7e3f931f6246e02bdedbcf384673773470933f3c6ee26afabfb3268fe47e65228287bcdae7b85a098feddf096fa00d97868e04b6112482049205a512642974794cb3a7e7b4b209aebf03a5e8edbe282828aee277448fa69696629fa2a22fb50d8706238350365811b048436fb61d35f3ab7cc454286ff095afecdb440ee4038fe5b6da1d124016159f8d9e01824e3edbd8145ab76a0273b4cf11a4b10aee028d170cb12491da8c9c8928f6e73fc7acdb43dff70fb42b0374f9ab88320119805bd7f7b4d96c941f2d5325fe38f6a91cb6dd4cb8b23a85584f6494cc0e164f8cfb4063626973e697b76ea5b4c9df3e72cac127e1c0382baedd55e8d726acbfffd6a4530aafa450b22efa9848dc3cb6d5df937844708805cbf5b28378537204c26d784b1445218d478f1c3a174a60d92a9403620e56de77bf8e82ac57b512c509455f2eeec7160b6bd3a857d8fab84d4d6e68c424a8acdcd8138d6bfbaea62079932fc9a0e51dc5dfbe7499d8c0051e8619bb371dea5874b57791cae0193eb81c50690c61d404784fc0290c13385e38c4968872d47e6f0f29377386e30e8cef79a3c4a848c6de7dfb47e3d69a312d8a39a4ed3dde21a7c8d85dd5abc6911fe11213bbc90d5d7814438eb39d34578418f41dca5e41489044be43724995413d81537ff4dfb6a6623d0c94b024ff38448e17f6a110dd9d9952cdf4058b33f0ce8d636c03bf98d8567f5b24bbb6617aea51b46e127341ab1d38d52f1bf6009419cce5141609a6a82debbb5740c1e4a416a49f18f6f866dd992c03f3fe2685d44578dc9c39d1bc74b1b6852bc06d6dc527a73459ad5a003b2adf3e6ae169793da078c386dc69e9298a2506789ee479115360ea71a8b9182b2a4abf4fef03bd1e4695d1ac96b9331a1e3e605e729b7ff40a13284ef4349a1c1ab7863b413989afa08668b3ea669eb61b7ae07c23618d6d62a84a00fe58b2f12d47b128e31f029887b1df6fef54bbcb41d0d9bd101f0fab58c25a23e7cf9ac72746ec03133ef88ffc844328ee94d13c5c3ef418c61c90d139e5dfe0b1fa621ebf105c73cd267bc04acec7c367da5d0b0a28fdd02a4692dd1ad7ee6b4a8d35823ca438ce0c3b4d68d7bb72524919');
INSERT INTO fixture_schema.helve_ops VALUES (4, 'op_png5ouoamec5gqoumb25', 2, 'denied', 'ann@example.com', 'tok_74essudp4duh', 'set_price', '', 'north', 'leads', '', '', 0, 939, 1798704794611384, 0, 0, '', 2, '\xeb77416f190a4e528de2ac6d8b8a1a71c96c523694d68c6f0fc07baa8bc19a4f8c0fac3f242acdb2183dfa7ec8c5d8f61a101368d8473588fd253f26465f587651f576eb7381d6cda42f69a4b057828a1bca17938a83f26326783b48b0e7069f60aabad4a50c428b08e53eeb329d1b222f7c2ee0b5c6453cd9dc3cb9dec83cf17dfc26c118d0baf9354ec104c027dba902a77a7b595203765a331260cdb9ff83b52561d92945a349e5701a90615e2f0189f88217a9a2d4e3fad6147e2909557713ffe876d6d0ce4b7e890da8c1966dffc515e39d8ba9754f45402c859fab318b12a2d735f155606863828dbd510c487845ab50d0bbc1524465e0c48efccfa469cd4c360232dd7c8cd9171033e0b4103995fec8792e40bea1307a9a69219fdbbe167b49c7610c8b477bc8f6226ec17cc1276eded1dec4577075bf4d9ad6642a03b0cc3f43e9e2aaf287cd1d0257d8cfa86c37f8be0d0877bd75a986dfa408e08af4a098aac278b4afb143f38ff0ebdcbfe3745ee39b120ecd9888876032af6e1a67ba630c8544fff616d09cf9df2e8e129021a52147db6020d3069357249a69da1b1faf5d9d7e6a722ef162d9c43ed5c2e4e79f880358a5f0e99bd9e1f971e9dc83efd7a4a1b2db1c353cabf2a5300606e693e44cd3f17f5700fa1c39a4951d4915c56216e5486bb30f6492eacb7b502479696c94b6b65fb5197804cac50ac00a720e2b44064ee68f2fa00634c978e6f25b18acdff64662e8be11aa16d0f26f3a17b5cd3b702b647d0402531e2d342f8e3644fc3ccc57844860bf2792dea73d06e93ac95cf2ca36b10a683ac004f0b07e8df1601b12e1181fb16c9c9d5d6ed72edb665e2b9441517e8715460000409057cafd9bd040b6a4cfe11078f29568260e1fb5e350d75b7213d1933f4e3d771e98e7613bff803da90ef51c7e0026178077e2557667272460e779253b011f3dc32e1387588c35e4b83861b08d6422f267b52fb1e62dcd71626c9eb1f64266a9a0155a4250a9965f0e010b4b0c26eb66cdda994b6129900aa650d057d692e5f0986f866c3748e4aa6198b24ecd4c06851f166bb79e1fc38de711041b11c0c37a91d13ead88c06406e83cdd3f553abf59da31f600a7f16fcf857410949c3d31b2088cbd78a7f1ebf464b1164d9babc4115ca2e346029282ac01351d64e327d06ce57d73645416f4ced9de0a7548ec5f668f512bccb719a43422ae5e8d4877d2f70b84d8946091222de1e7892e4f7240503b93c95bc77c35b7ea39a609468bc803122f71b84b974159d19ee80a5dae87fa4dbe2fd29dee187497f69e0400');
INSERT INTO fixture_schema.helve_ops VALUES (5, 'op_png5oufwv3dgxvvn4mzl', 1, 'pending', 'ann@example.com', 'tok_74essudp4duh', 'set_price', '', 'north', 'leads', '0b9ff984baa4d76ff5a75f45e57382e2885989a8886886efae9f7601901329d7', '0b9ff984baa4d76ff5a75f45e57382e2885989a8886886efae9f7601901329d7', 0, 846, 1798704794611384, 9682704794611384, 0, '', 2, '\x040cfb5ccf0d3af71cd82ef00e5e82194059015880405626bf5746157c1702bd6552a45ca2927c1e6aea4a1cb4a8538504e2d40f487e6dd795509462605109971b1a15128a69cb00ae8928a7683ba0e7eaba639aa2ee4185e1b2cbeec5fb1c456af30d7fd3c94e60c2737e198de3e5cca8791c4e28a7fc93e1ad76f72461c65bbc16eec2c081ca97f295869bddfe0e9eeee8a4ee83538731fc97eddcde153c6562e0eb3bcf08ea7dee060d639c10e3b61b669de861e10f2eb93cb902b42f1994ce67aee0e9fc1edd885be64712c182ca788ce5ae7890a831d9423a9b43b59abc5fd9cc0a41168479abb342b7e37e70160ab88a310ad97c53cb02b2f2710b4f5600b231f5b4eec2fa8e02083392d8d2bb3974fa97b3fb9a09fa9ebab8bdc96763dae8704d3bbf8a6d47d1e37ad3dac15852c95e93a34baa53feec996a01028368dd7c09285fb02273e111ff74515a83af97e60e2612a491a67661f1ec1147358f66b904a0c18f2787e1db153f2b36830f3cd648b624a8461f252f6ce8150c30cc712086e66393e8bff5848b6470b1174ed2b47308a195d5662253ce44f1a9fece2eeb4e76c5b821c99705896d642162ca1d0cefc7534cbde9837637e64f3f2d1181f79ae32cb7e9b3aab92545811bc4eba4241dbc645ab0dfabcb4d0ff014401575d4511a5aa8f4baab374e82d770931bd5157c7854ede02685af3e3d4fdba38c809cd38ad9b907cd60a6ee4aa735093877a5b55a555c010de5ed159d7911d7c6d3373ffccec5227913d28ba13f999048175510c88ad5cc3d3449ddbd749caa9b8d11b4fd803aa3f1595dc38bd19b567e421bf71bee9df82523ed1b0982fb53a4b7216cc3181c150ef1979874177bc9edd67bb12ec49b59be81e2ae0921e1badf9d7e65e74beed4b0dfd6c23c21efddfe78b208f13ce61347c915bb2e40692dccdd486e2ecd0b5b7573732bc379c7ba698034de8e19b68b3618699ba57512bfc32bd3696fc712c7fb0be474e21cc72625f3d444004a9cad8320a9f687850bf1076b2d5dc4fd6aab92574f3928d27e12c84243882c25d975ffc03077e88e17ebe516fb8de79a6da6207ced9a302ef8bae3fbe35c5c223a8a90cf995394288806ec0edc004ec41d9f05f09fb741949bfa581613146ec1932e3a27bf60e2b1c1468a20ab80b8761a94b6b4e61c9b22d6ff');
INSERT INTO fixture_schema.helve_ops VALUES (6, 'op_png5ouzxndy3dh3tquq3', 7, 'undone', 'ann@example.com', 'tok_74essudp4duh', 'set_price', '', 'north', '', '', '', 0, 1068, 1798704794623804, 0, 0, '', 2, '\x9eaf273eeccf0f51a2f78c91fabb25cb2a32146967e0daba9a68e6add9dd7278f66384631ee34af77101dc5cd80fd4f0ae561eb9ce82c7378ab1ab4e35770a572fdd26818e27b4551dbd66f9565fc0306c691b718050f72107891d1330d26f10466253cb960df5ffbc2b568f566a63334b0cb549ebaf11fe36950a9051f80a469d547e535789e8289f516450b112ba2ff1805e87cca5124b1fc1327ea25caa54d4f921c484cf190a95226b00ac332939cf1d3e585777ab7895cdfb539395a3925270e8bd4f905864a7e2035393a84ca2505f81800ed9cda61acba3cae346d3442c221fc26378a78ba4fa2604a61496b7f85fe2116beee5d771fa89f985f690d7dc6eea6d9f5a77648cabc63d71c42fd7f7fbbef42c6d74904babbff75431f5bf6d106d04abbaef7ffaa7b743a457915cb686834742224a9efa4f91e89b0cb9da26d484d607919507b0d3bcf5a4b17b68cf2597d992cb2075308c15a4d5a904c69d142d0629a2d1f161fa19af9cc81b6a1ad25e9e08a728b4d3c7f07281e3419656518ffd15c6793391652b48ae0e8ca4b6f7edd6715d0cbd06e12e739fb1dadea8c053370457286705f7f390f3de818200159575ca7eb777d4808174e057efb913008c8add9fe9f170d890d4fe16e13eec9d7085eebc3bdc01a47ab15c65b613c3bf8cc33b29af229453777118542927fdcd9ce8d36a1e292e062b5c8301e63f28c6c2b178cc7da7253f516e7697e00b923732e8222d33c80b86e3622cac698607593bad024613db532646e0c9b3b19f2d608f5b93219663729cdf867f41f2e957c6d9c55c4cbfea03eb1f4290caa037250d26059f39e77b310f1b8586f032458a520755155ea1aff6f15b0448fa1e90acf6bab967a9b9317769bcca45d7d858d30c90e55381e9b224e02915b5825ed89452ad313637b6a93023a323bc790aa8f3feb4e9f190d83787b368c0680db1a099f5efe088a0253f912d58a13b9f8c56959de13e1ba5efe556075bc17a9050559ce55ce8a0269e16073486798a84770f5a4f2aa59a3d5cd9855cf49427a6b3d01762d72d486898db393e1c75a1ecb389b682b37e74081ad57a3cd5f3d3c8d14669d2dd6f70421e9af823bd680f147ae4b2303f4fc584f815a27cec0c89bfc37468a771b297f757b79bdb8c5915fa35aa7dc3d92ded62c223eaa2db48d2aabb70d9656ed066beeabbb24769cb9e7523af21ab199683935296eb3dfc5eee0f66999e188800338a6b0a4b8b43749fdbd2a9fe3fcab93447545517cd53e7565cb3a4aced0afbb1199cc1c93a7c3d2d344d18afc1d224c740c111f7a5758ec96b4abf028a763be70b24324cf521a8b33842943ffd9a895a596d783b8283c17dc54b419c470818aca5e210adbb16207f16882a3931da9128d21659b42006f09709d07e3501a1e86821dab08cc4f0001e5540e62119df9fa856ae89ff1ed9d47eb9575cd3f821364996968f3e616d17e121f93e7c02042bcd94f186c0ee459cac1e');
INSERT INTO fixture_schema.helve_ops VALUES (7, 'op_png5ouhgyub4ieqzz5rj', 4, 'succeeded', 'bob@example.com', 'tok_pxa5vc4fblhg', 'set_price', '', 'north', '', '', '', 0, 1056, 1798704794636405, 0, 0, '', 2, '\xd4ee67bb51c379d03305b8bad3a165406cd298b1996dd5e271f36f19fb939c8f989192c733571fc8fbb8549dcbc67196e8b03e31ef29ad02851f12a05090e3c01b90a7906940ee9855d5508b078affa7d21c6d7d7afbe436224e124c482c8762d7876f095b06f8c6fda8d6fb21e3018c588817c5c41d0155f7e82bd0d7c43e2c36daef465f3851b0fe32e7a76c3090b256a9d7888308bfa2066d19230e38f7d7a2be41fab0040fd677fe304a923e7d7763a7bf265934c29509e4892daaacff3cdb7bf508106b04063fed22e5fa43eab895b0a9fcca0d41627ce6253c7059e0a94302711b3af5e3b86f671fec4132e0570c9c3ff89f8e46a9d61ab9af483e0b559843cd3042f4d79fa131327fe39a561a996fc49be07c04b8ca8719b5efbae063149ffb9160ae852442cd7f455977fec65720ac8c6ae59749bf06121b2ef7398e9850729ec872a7c6ca7f2eb0fe2f2ae617910d58c241b85898bb6857834fbeb078cdb090d5729ddf1157944df90911f1383843fc70bae13b1eac17b6cae84ac34a80924219bf18c347c1fdf170ba5fac83c976cbe6b96a512ee2dd7dc828fa069c021bd6760ea7d0db83973f163856ac498dc1ad8de420ac5976df97d0df70a317a4f403e43f49753a6e9cb52f280cfb24f8471ac01bd40b50cbe51c456ad1e969055766ea8d9c966c72463149047084f856913bb72eb8c7218317afb4a9e74360d0eff5c1bbd1d8679cf4658c93465746eb0899c8c2c8ffef648be9be26a4506ec3eda042cbabdcfb66609b835c21a4803eb3f87bf9ad21688ea1caef829e1f5f68b902bb9b1572cecc59d729f65827e37194172faebe96e4c7f5a1f2d8d14524d5f5b015ae72694951e35c9e14c6cdfe708573f58d21b27f822c64b548ed24c6b02acd15700bed9438589705a872a41309eb7cc676f16c7045024eafb8603edc98dcb1a254377c53b49d4e46a808d582621f2a09250f233b85130591d846dc80c4bb425d8fd456b3e9de60e1cfab6ed73d7540f5a147134c7769c1762d2d464943d76761f163cef75057ef8f62027ba6320d9b4bde57bc2adc61aaea24bb771ec0c9f084c63674a4ab6384832b9079b9d6ea61690ef655d424ecf187f14d907e0fe84c3269cfcb115864ff30c8811b196a236393b666c97fedc95e4de4451c9278d35349a8e5ecb8f7d883b691837ab51d993b818455a22516e6c3456d1804b3212352e2a3f4c285363499346e4baeed8d621d2eda7acac4b266c01fba7c738f4ecd5c9b6bbd6b307605b59f2360e18135100d735bccbd778ce143ebd87af31fb1e46dbc1bc67b18011b8312e9243379b2e8d8aa2b69791e7e8fd1fdd28a16ba96dfd15c9a95409bf6757aa44587c12824a458101bd3219c3531866aecc8d74373d1101e5b624142e37b2f4b77853823c92302eb02ab598a00123235e5a05b5c93bfc2f35297e5325879dfec006be33d476d65acbda2faf335ffa5bbcfeb25c3');


--
-- Data for Name: helve_parts; Type: TABLE DATA; Schema: fixture_schema; Owner: -
--

INSERT INTO fixture_schema.helve_parts VALUES (9, 'op_png5ouqxpiro5qp4vmt3', 'arguments', 2, '\x6abc0d9095c6855455ccae393c32d1e8411b596d9840b6fba3e7bd5198e125fb9cf8c221a705cdeff53c81e19e47e49f682ccf260713');
INSERT INTO fixture_schema.helve_parts VALUES (12, 'op_png5ouqxpiro5qp4vmt3', 'ending', 2, '\xd53d211138c460018c99174406a4dc43c763d1ea22cc1f64e900acf8d2f5582b0e1c8eacca86da45ad8f6ff66a5f58ca14f23d311963da9610ea3a7a128d4000d23e497aa7c8d576137bf57287fd23a3df33caeaaca837a3b15979010a39df59537b9d9dcb03cbb72ea88b8d7ec4fc201429137a7da2ec425e40ed8accee44f3e57f577078e6092412b45b20842a69c3caf9b852062657194ba7fa129740dc5e51fb93ff45264743bb756fa387a965a2aab4352cb78a65f9c236eac5e34a4c0b8f8d5af60877370dff1d54d824c8165d0d5fe15dd7a4998dbe9985790826bb8f078846c200564d2ce3');
INSERT INTO fixture_schema.helve_parts VALUES (13, 'op_png5ouoamec5gqoumb25', 'arguments', 2, '\xccecf6c6349dc29f8f1176e4ba660be156ad6038186004a872ef1d2c9ceb372db39e4d3cfd5d30ed81d40452c899f5c6c6e4667265201aa3');
INSERT INTO fixture_schema.helve_parts VALUES (15, 'op_png5oufwv3dgxvvn4mzl', 'arguments', 2, '\x3fe167a7e8b1f844ab30a91872c2aac1e553bd6a07b612c63b3d43ec470ef0052ab424f24f698bf81a31ca006d6ca508d24877659d6f67');
INSERT INTO fixture_schema.helve_parts VALUES (16, 'op_png5oufwv3dgxvvn4mzl', 'before', 2, '\x25384ddd697127688bcb230635243ee7e4ea3d0b4d623b377365c1432e7a434f90cc361a67a9b27a66dd143df8d2e8767bc0caea786d19ed9a0b8653faec6c431fd9f2b896271472b0ec64509993384216');
INSERT INTO fixture_schema.helve_parts VALUES (17, 'op_png5ouzxndy3dh3tquq3', 'arguments', 2, '\x0f1f3004a44d69cab07befacd122847a4086ba2163c0dc3c96ef8c07c2360d6c91935e4e822a0d4278d3966f4fd193386dd4d71114bb');
INSERT INTO fixture_schema.helve_parts VALUES (20, 'op_png5ouzxndy3dh3tquq3', 'ending', 2, '\x3e73425d8db17cbb13ef8482e1e3c972f8570ee0fcaa0b18145182c6c21adcfb57a01141f2fce70ef8b53d4f37a486a08eea949e01b1faff821f912fade8c4bbc481cae789cdaa42177b7b58bc10a8c14958988bb153c3ca5275103264ff7b7c1cc519bea831e95f6ea9b6b770faa4665b9b432b7fa5b8b02705518b44d701d38197bd387875367766fea7187e28723fbc1563986f91caf69ce1b46e7b93861cda59304dc5e5d8cd7bd8566984c8cb67729c0e7d04aa429238c2a2c18384d86f83cc2c3b2c62e8babc8f08c66594a2b502a74d01af7bb94b2a58041fff35114a6e687dba852dac8afc');
INSERT INTO fixture_schema.helve_parts VALUES (21, 'op_png5ouhgyub4ieqzz5rj', 'arguments', 2, '\xb2a2803f0986b967edfd0441658b97df587816a91c8aaadd564e2046187710503749b821dd44463fe8f0629c81ef792bd42feb82eaf7e4');
INSERT INTO fixture_schema.helve_parts VALUES (24, 'op_png5ouhgyub4ieqzz5rj', 'ending', 2, '\x29f66431aa150c361f575b5afedeec9d286d252ccbc730a16e236ecb4c0c166882507a5c460218fbc5fcbf179fd325dc35225609c74d603a16e8558db816267b4bee1bafef2af64c1044492105da5189be3a49084fb9f92b2ba3d923b137d67c2a323db13fea1c0745a9b244e6c5a7595fa611c2381a66c3b0edbf3cd07f28348a43ed7c7ca801e7e3327e2de120c20971b909e946b14b74cc38a6506ae763de728630872042c715748d2c2183aed4fc248fff61f386e22c5f47865bf1075e16be1360e82c37795e9756e85e9b051916e4197d64f152ec21292b0b7c38b1c9afbb0b5d4a0b2c78a8117148b512');


--
-- Data for Name: helve_sessions; Type: TABLE DATA; Schema: fixture_schema; Owner: -
--



--
-- Data for Name: helve_usage; Type: TABLE DATA; Schema: fixture_schema; Owner: -
--

INSERT INTO fixture_schema.helve_usage VALUES (1798704000000000, 'set_price_before', 19, 0, 0, 19, 1236);
INSERT INTO fixture_schema.helve_usage VALUES (1798704000000000, 'set_price', 7, 0, 0, 5, 3783);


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

SELECT pg_catalog.setval('fixture_schema.helve_journal_id_seq', 60, true);


--
-- Name: helve_ops_seq_seq; Type: SEQUENCE SET; Schema: fixture_schema; Owner: -
--

SELECT pg_catalog.setval('fixture_schema.helve_ops_seq_seq', 7, true);


--
-- Name: helve_parts_seq_seq; Type: SEQUENCE SET; Schema: fixture_schema; Owner: -
--

SELECT pg_catalog.setval('fixture_schema.helve_parts_seq_seq', 24, true);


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


