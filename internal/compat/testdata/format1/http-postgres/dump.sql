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
    mac text NOT NULL
);


--
-- Name: helve_idempotency_keys; Type: TABLE; Schema: fixture_schema; Owner: -
--

CREATE TABLE fixture_schema.helve_idempotency_keys (
    digest text NOT NULL,
    operation text NOT NULL
);


--
-- Name: helve_meta; Type: TABLE; Schema: fixture_schema; Owner: -
--

CREATE TABLE fixture_schema.helve_meta (
    name text NOT NULL,
    value text NOT NULL
);


--
-- Name: helve_operations; Type: TABLE; Schema: fixture_schema; Owner: -
--

CREATE TABLE fixture_schema.helve_operations (
    seq bigint NOT NULL,
    id text NOT NULL,
    state text NOT NULL,
    principal text NOT NULL,
    via text NOT NULL,
    tool text NOT NULL,
    conversation text NOT NULL,
    digest text NOT NULL,
    updated_at bigint NOT NULL,
    due_at bigint NOT NULL,
    queued_at bigint NOT NULL,
    progress text NOT NULL,
    document text NOT NULL,
    sealed_call bytea,
    sealed_end bytea
);


--
-- Name: helve_tokens; Type: TABLE; Schema: fixture_schema; Owner: -
--

CREATE TABLE fixture_schema.helve_tokens (
    id text NOT NULL,
    hash text NOT NULL,
    kind text NOT NULL,
    parent text NOT NULL,
    principal text NOT NULL,
    role text NOT NULL,
    label text NOT NULL,
    selector text NOT NULL,
    created_at bigint NOT NULL,
    expires_at bigint NOT NULL,
    revoked_at bigint NOT NULL
);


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

INSERT INTO fixture_job_schema.river_job VALUES (1, 'completed', 1, 1, '2026-12-26 10:54:07.249393+00', '2026-12-26 10:54:07.211847+00', '2026-12-26 10:54:07.301911+00', '2026-12-26 10:54:07.211847+00', 1, '{"id": "op_ukvqxjwckhwj3ije6kct"}', '{vm_2026_12_26T10_54_06_487521}', NULL, 'helve_advance', '{}', 'default', '{}', NULL, NULL);
INSERT INTO fixture_job_schema.river_job VALUES (2, 'completed', 1, 1, '2026-12-26 10:54:07.371995+00', '2026-12-26 10:54:07.361578+00', '2026-12-26 10:54:07.387088+00', '2026-12-26 10:54:07.361578+00', 1, '{"id": "op_6cz5dugtdkak5lv2ufm7"}', '{vm_2026_12_26T10_54_06_487521}', NULL, 'helve_advance', '{}', 'default', '{}', NULL, NULL);
INSERT INTO fixture_job_schema.river_job VALUES (3, 'completed', 1, 1, '2026-12-26 10:54:07.424514+00', '2026-12-26 10:54:07.403108+00', '2026-12-26 10:54:07.471369+00', '2026-12-26 10:54:07.403108+00', 1, '{"id": "op_sf7cjlwvip72kfhsqzdw"}', '{vm_2026_12_26T10_54_06_487521}', NULL, 'helve_advance', '{}', 'default', '{}', NULL, NULL);
INSERT INTO fixture_job_schema.river_job VALUES (4, 'completed', 1, 1, '2026-12-26 10:54:07.492349+00', '2026-12-26 10:54:07.48454+00', '2026-12-26 10:54:07.535734+00', '2026-12-26 10:54:07.48454+00', 1, '{"id": "op_sf7cjlwvip72kfhsqzdw"}', '{vm_2026_12_26T10_54_06_487521}', NULL, 'helve_advance', '{}', 'default', '{}', NULL, NULL);
INSERT INTO fixture_job_schema.river_job VALUES (5, 'completed', 1, 1, '2026-12-26 10:54:07.596949+00', '2026-12-26 10:54:07.576515+00', '2026-12-26 10:54:07.642285+00', '2026-12-26 10:54:07.576515+00', 1, '{"id": "op_5z25ppi6cvbrt6m34d35"}', '{vm_2026_12_26T10_54_06_487521}', NULL, 'helve_advance', '{}', 'default', '{}', NULL, NULL);
INSERT INTO fixture_job_schema.river_job VALUES (6, 'completed', 1, 1, '2026-12-26 10:54:07.673913+00', '2026-12-26 10:54:07.662255+00', '2026-12-26 10:54:07.68364+00', '2026-12-26 10:54:07.662255+00', 1, '{"id": "op_y4bi4x5mns3han7ptn6d"}', '{vm_2026_12_26T10_54_06_487521}', NULL, 'helve_advance', '{}', 'default', '{}', NULL, NULL);
INSERT INTO fixture_job_schema.river_job VALUES (7, 'completed', 1, 1, '2026-12-26 10:54:07.700166+00', '2026-12-26 10:54:07.695815+00', '2026-12-26 10:54:07.705262+00', '2026-12-26 10:54:07.695815+00', 1, '{"id": "op_5aif23vgnfiwwkxj6gwz"}', '{vm_2026_12_26T10_54_06_487521}', NULL, 'helve_advance', '{}', 'default', '{}', NULL, NULL);
INSERT INTO fixture_job_schema.river_job VALUES (8, 'completed', 1, 1, '2026-12-26 10:54:07.736188+00', '2026-12-26 10:54:07.717002+00', '2026-12-26 10:54:07.759125+00', '2026-12-26 10:54:07.717002+00', 1, '{"id": "op_5aif23vgnfiwwkxj6gwz"}', '{vm_2026_12_26T10_54_06_487521}', NULL, 'helve_advance', '{}', 'default', '{}', NULL, NULL);
INSERT INTO fixture_job_schema.river_job VALUES (9, 'completed', 1, 1, '2026-12-26 10:54:07.773073+00', '2026-12-26 10:54:07.769324+00', '2026-12-26 10:54:07.785619+00', '2026-12-26 10:54:07.769324+00', 1, '{"id": "op_qn6vzvheeyln4ic3qxfx"}', '{vm_2026_12_26T10_54_06_487521}', NULL, 'helve_advance', '{}', 'default', '{}', NULL, NULL);


--
-- Data for Name: river_leader; Type: TABLE DATA; Schema: fixture_job_schema; Owner: -
--



--
-- Data for Name: river_migration; Type: TABLE DATA; Schema: fixture_job_schema; Owner: -
--

INSERT INTO fixture_job_schema.river_migration VALUES ('main', 1, '2026-12-26 10:54:06.02413+00');
INSERT INTO fixture_job_schema.river_migration VALUES ('main', 2, '2026-12-26 10:54:06.065569+00');
INSERT INTO fixture_job_schema.river_migration VALUES ('main', 3, '2026-12-26 10:54:06.203637+00');
INSERT INTO fixture_job_schema.river_migration VALUES ('main', 4, '2026-12-26 10:54:06.220202+00');
INSERT INTO fixture_job_schema.river_migration VALUES ('main', 5, '2026-12-26 10:54:06.259643+00');
INSERT INTO fixture_job_schema.river_migration VALUES ('main', 6, '2026-12-26 10:54:06.373779+00');
INSERT INTO fixture_job_schema.river_migration VALUES ('main', 7, '2026-12-26 10:54:06.39631+00');
INSERT INTO fixture_job_schema.river_migration VALUES ('main', 8, '2026-12-26 10:54:06.48172+00');


--
-- Data for Name: river_notification; Type: TABLE DATA; Schema: fixture_job_schema; Owner: -
--



--
-- Data for Name: river_queue; Type: TABLE DATA; Schema: fixture_job_schema; Owner: -
--

INSERT INTO fixture_job_schema.river_queue VALUES ('news', '2026-12-26 10:54:06.576027+00', '{}', NULL, '2026-12-26 10:54:06.576027+00');
INSERT INTO fixture_job_schema.river_queue VALUES ('default', '2026-12-26 10:54:06.584532+00', '{}', NULL, '2026-12-26 10:54:06.584532+00');


--
-- Data for Name: helve_audit; Type: TABLE DATA; Schema: fixture_schema; Owner: -
--

INSERT INTO fixture_schema.helve_audit VALUES (1, 1798282446588394, 'note', 'ok', 'operator', 'operator', '', '', '', '', '', '', 'created tok_isvok5mvd6js, a token for carol@example.com as admin', 0, 0, '5939f91debdd3fe4f2914e0a26dc43ba4db85d6a6a9868d3f48826d72342fc77');
INSERT INTO fixture_schema.helve_audit VALUES (2, 1798282446635741, 'note', 'ok', 'operator', 'operator', '', '', '', '', '', '', 'revoked tok_isvok5mvd6js', 0, 0, '091bc768403b272f8bbaa7506993d534227431381dcfab0803f246909b8ab1d4');
INSERT INTO fixture_schema.helve_audit VALUES (3, 1798282446698025, 'note', 'ok', 'operator', 'operator', '', '', '', '', '', '', 'created tok_c752ulkfj52e, a token for carol@example.com as admin', 0, 0, 'bf947874e8345eb32cf2d3ecfc047140d5f069c63c8d2c0b7faa6dff7e80e8cc');
INSERT INTO fixture_schema.helve_audit VALUES (4, 1798282446762053, 'note', 'ok', 'carol@example.com via tok_c752ulkfj52e', 'carol@example.com', '', '', '', '', '', '', 'signed in to the console', 0, 0, '4d079ccabfd954c575709f4bf63454c687d5c5b4694556187f059542bcfc9e6a');
INSERT INTO fixture_schema.helve_audit VALUES (5, 1798282446832148, 'note', 'ok', 'operator', 'operator', '', '', '', '', '', '', 'created tok_nnobhfimmyco, a token for ann@example.com as user', 0, 0, 'c2dfd88480bbd04c37ab1691463978fcbca2b193cede32d1d6a4e81738f45f8e');
INSERT INTO fixture_schema.helve_audit VALUES (6, 1798282446841977, 'note', 'ok', 'operator', 'operator', '', '', '', '', '', '', 'revoked tok_nnobhfimmyco', 0, 0, 'bc2edde0b1eeb06a85bfba75064d4fe22835d50fee32d7906a50fe577feaa179');
INSERT INTO fixture_schema.helve_audit VALUES (7, 1798282446911998, 'note', 'ok', 'operator', 'operator', '', '', '', '', '', '', 'created tok_gn34eith67q2, a token for ann@example.com as user', 0, 0, '3c28d3d49961e11e6065282192d856d466137fd323f1b83c870bb8dd1a443a7e');
INSERT INTO fixture_schema.helve_audit VALUES (8, 1798282446977603, 'note', 'ok', 'ann@example.com via tok_gn34eith67q2', 'ann@example.com', '', '', '', '', '', '', 'signed in to the console', 0, 0, 'f9a8fe8a0b20253d264569a388cf9c5ba8bf2a2aa89f45488fccbdd9d6c8dc8a');
INSERT INTO fixture_schema.helve_audit VALUES (9, 1798282447019196, 'note', 'ok', 'operator', 'operator', '', '', '', '', '', '', 'created tok_6wdrpobslghf, a token for bob@example.com as approver', 0, 0, '4506737548363d979cb04e37a67644d220a2b5f5cfa8325645a7aac88940ff4b');
INSERT INTO fixture_schema.helve_audit VALUES (10, 1798282447024196, 'note', 'ok', 'operator', 'operator', '', '', '', '', '', '', 'revoked tok_6wdrpobslghf', 0, 0, '802b584789f0992602eb8ebab5db9a4511ca9ca07cc73bb5811b9e08d536ae02');
INSERT INTO fixture_schema.helve_audit VALUES (11, 1798282447068144, 'note', 'ok', 'operator', 'operator', '', '', '', '', '', '', 'created tok_lhahhmaheynq, a token for bob@example.com as approver', 0, 0, 'd5514cc7cf79683b55cf1348dbb21c681261bdcd4c39a651915fdd50e9b12022');
INSERT INTO fixture_schema.helve_audit VALUES (12, 1798282447133238, 'note', 'ok', 'bob@example.com via tok_lhahhmaheynq', 'bob@example.com', '', '', '', '', '', '', 'signed in to the console', 0, 0, 'ffdb67e06d6fd9ec7308442a6ca234fdc9abb9c4c89b373dcedf18a9060c03e2');
INSERT INTO fixture_schema.helve_audit VALUES (13, 1798282447147216, 'call', 'ok', 'bob@example.com via tok_lhahhmaheynq', 'bob@example.com', 'find_customers', 'R1', '', 'conversation-2', '', '{"text":"Bob Quillfeather of 12 Larkspur Lane"}', '', 0, 166, '35ed58285738bac7787335182ec65ade01d597344b435cf49d45b65a9e13a2c5');
INSERT INTO fixture_schema.helve_audit VALUES (14, 1798282447189892, 'call', 'pending', 'bob@example.com via tok_lhahhmaheynq', 'bob@example.com', 'place_order', 'R3', 'op_ukvqxjwckhwj3ije6kct', 'conversation-2', 'call_lamp', '{"X-Tenant":"north","notify":["mail","sms"],"item":"lamp","recipient":"Bob Quillfeather of 12 Larkspur Lane","note":"<é>","cents":9007199254740993,"pin":"[secret]"}', '', 0, 0, 'f9beef6fad3ec133ce3a55e250a06fb61bacc99e63a0a711c5e1020f51e1c101');
INSERT INTO fixture_schema.helve_audit VALUES (15, 1798282447206314, 'decision', 'approved', 'bob@example.com via tok_lhahhmaheynq', 'bob@example.com', 'place_order', 'R3', 'op_ukvqxjwckhwj3ije6kct', 'conversation-2', '', '', '', 0, 0, '1f3046ef35d6f6344a86eceb7326c98f136693f9eb916b1e77ff7be369609e19');
INSERT INTO fixture_schema.helve_audit VALUES (16, 1798282447285631, 'run', 'running', '', 'bob@example.com', 'place_order', 'R3', 'op_ukvqxjwckhwj3ije6kct', 'conversation-2', '', '', '', 0, 0, '26e6bfff661fa948cabe0690549310247508c69cf38926db2bd51387f96e1272');
INSERT INTO fixture_schema.helve_audit VALUES (17, 1798282447296008, 'run', 'succeeded', '', 'bob@example.com', 'place_order', 'R3', 'op_ukvqxjwckhwj3ije6kct', 'conversation-2', '', '', '', 0, 353, 'da7821817936c2a61f7269bed006fd7649b34bcbb1269e7c660c87212eb539dd');
INSERT INTO fixture_schema.helve_audit VALUES (18, 1798282447311703, 'call', 'pending', 'bob@example.com via tok_lhahhmaheynq', 'bob@example.com', 'place_order', 'R3', 'op_gselwfn5e23i24pbisl2', 'conversation-2', 'call_piano', '{"X-Tenant":"north","notify":["mail","sms"],"item":"piano","recipient":"Bob Quillfeather of 12 Larkspur Lane","note":"<é>","cents":9007199254740993,"pin":"[secret]"}', '', 0, 0, '36e2c4b3e86284f260376ac9a5b819f25aa3fc2d2c399a54518648c9f0f9ded5');
INSERT INTO fixture_schema.helve_audit VALUES (19, 1798282447326914, 'decision', 'denied', 'bob@example.com via tok_lhahhmaheynq', 'bob@example.com', 'place_order', 'R3', 'op_gselwfn5e23i24pbisl2', 'conversation-2', '', '', 'denied by bob@example.com: too large for Bob Quillfeather of 12 Larkspur Lane', 0, 0, 'bccff2d7c8964ddc11c22aaed6f74f4b2ef1da9d02e2f93a6dc7b4e579f486b7');
INSERT INTO fixture_schema.helve_audit VALUES (20, 1798282447343778, 'call', 'pending', 'bob@example.com via tok_lhahhmaheynq', 'bob@example.com', 'place_order', 'R3', 'op_6cz5dugtdkak5lv2ufm7', 'conversation-2', 'call_sold-out', '{"X-Tenant":"north","notify":["mail","sms"],"item":"sold-out","recipient":"Bob Quillfeather of 12 Larkspur Lane","note":"<é>","cents":9007199254740993,"pin":"[secret]"}', '', 0, 0, 'a55e147ae86488697730b37649e7184085955824978631fe90fd7e661c417381');
INSERT INTO fixture_schema.helve_audit VALUES (21, 1798282447361081, 'decision', 'approved', 'bob@example.com via tok_lhahhmaheynq', 'bob@example.com', 'place_order', 'R3', 'op_6cz5dugtdkak5lv2ufm7', 'conversation-2', '', '', '', 0, 0, 'a2a22099f3acc26af3e9f4821a7f681fc751d773cc589f01fb10922ffda231e1');
INSERT INTO fixture_schema.helve_audit VALUES (22, 1798282447375642, 'run', 'running', '', 'bob@example.com', 'place_order', 'R3', 'op_6cz5dugtdkak5lv2ufm7', 'conversation-2', '', '', '', 0, 0, 'e06d83c87c6a33f8296db927bcbb15e1825db39e5d14e701414d987984d0ad21');
INSERT INTO fixture_schema.helve_audit VALUES (23, 1798282447382107, 'run', 'failed', '', 'bob@example.com', 'place_order', 'R3', 'op_6cz5dugtdkak5lv2ufm7', 'conversation-2', '', '', 'HTTP 409 Conflict: none is left for Bob Quillfeather of 12 Larkspur Lane', 0, 267, 'fa108e3b029f5940782227ec7b38a52d3ae025bfe53d1ec096f5e2d55a52960b');
INSERT INTO fixture_schema.helve_audit VALUES (24, 1798282447390242, 'call', 'pending', 'bob@example.com via tok_lhahhmaheynq', 'bob@example.com', 'place_order', 'R3', 'op_sf7cjlwvip72kfhsqzdw', 'conversation-2', 'call_chair', '{"X-Tenant":"north","notify":["mail","sms"],"item":"chair","recipient":"Bob Quillfeather of 12 Larkspur Lane","note":"<é>","cents":9007199254740993,"pin":"[secret]"}', '', 0, 0, '4c36cad1609f7aab7cebb5ee091e06434f89152b75a7b23a9071b8212f584d67');
INSERT INTO fixture_schema.helve_audit VALUES (25, 1798282447401898, 'decision', 'approved', 'bob@example.com via tok_lhahhmaheynq', 'bob@example.com', 'place_order', 'R3', 'op_sf7cjlwvip72kfhsqzdw', 'conversation-2', '', '', '', 0, 0, '1df588b05dacc245dcabadf373a01213afeaf5928f809968977a86e829e7fa1c');
INSERT INTO fixture_schema.helve_audit VALUES (26, 1798282447431442, 'run', 'running', '', 'bob@example.com', 'place_order', 'R3', 'op_sf7cjlwvip72kfhsqzdw', 'conversation-2', '', '', '', 0, 0, '4e6b41795a12a77fabfa9ef8f4aefe69c41310c8262886e83455e2fc46676049');
INSERT INTO fixture_schema.helve_audit VALUES (27, 1798282447457586, 'run', 'succeeded', '', 'bob@example.com', 'place_order', 'R3', 'op_sf7cjlwvip72kfhsqzdw', 'conversation-2', '', '', '', 0, 311, 'f8e1bb278da67ce7372eb84ff4130b2eb5f6fb0b86084880f302cad850125710');
INSERT INTO fixture_schema.helve_audit VALUES (28, 1798282447484061, 'undo', 'undoing', 'bob@example.com via tok_lhahhmaheynq', 'bob@example.com', 'place_order', 'R3', 'op_sf7cjlwvip72kfhsqzdw', 'conversation-2', '', '', '', 0, 0, 'cdf2edbce03d4e1b51a8dd240fa5573aeab2c193004169545913cd8a1bb97681');
INSERT INTO fixture_schema.helve_audit VALUES (29, 1798282447503295, 'undo', 'trying', '', 'bob@example.com', 'place_order', 'R3', 'op_sf7cjlwvip72kfhsqzdw', 'conversation-2', '', '', '', 0, 0, '044476e4e5c635e99bb5b30c06cee54607bb467132cc3e6974cb25fb2a709b97');
INSERT INTO fixture_schema.helve_audit VALUES (30, 1798282447517572, 'undo', 'undone', '', 'bob@example.com', 'place_order', 'R3', 'op_sf7cjlwvip72kfhsqzdw', 'conversation-2', '', '', '', 0, 0, 'efb708a534ae7e79a7fab2015f3ec127dfd4fc662173e208839480e9a7321179');
INSERT INTO fixture_schema.helve_audit VALUES (31, 1798282447550357, 'call', 'ok', 'ann@example.com via tok_gn34eith67q2', 'ann@example.com', 'find_customers', 'R1', '', 'conversation-1', '', '{"text":"Ann Thistlewood of 3 Harbour Row"}', '', 0, 117, '31987268521b3be68a442832c3f2b590702683fdfdc96f9e2a78660f69b4168f');
INSERT INTO fixture_schema.helve_audit VALUES (32, 1798282447561583, 'call', 'pending', 'ann@example.com via tok_gn34eith67q2', 'ann@example.com', 'place_order', 'R3', 'op_5z25ppi6cvbrt6m34d35', 'conversation-1', 'call_lamp', '{"X-Tenant":"north","notify":["mail","sms"],"item":"lamp","recipient":"Ann Thistlewood of 3 Harbour Row","note":"<é>","cents":9007199254740993,"pin":"[secret]"}', '', 0, 0, 'd0e2712c15050ad622e6627fdae3b8e8b257ae5032f952fa5aed99738e5e8dc5');
INSERT INTO fixture_schema.helve_audit VALUES (33, 1798282447569710, 'decision', 'approved', 'bob@example.com via tok_lhahhmaheynq', 'ann@example.com', 'place_order', 'R3', 'op_5z25ppi6cvbrt6m34d35', 'conversation-1', '', '', '', 0, 0, 'e292488d270b7ecf4a94601f9f3ccc753340f32779e5faa02f3f99fd000e5a2b');
INSERT INTO fixture_schema.helve_audit VALUES (34, 1798282447604972, 'run', 'running', '', 'ann@example.com', 'place_order', 'R3', 'op_5z25ppi6cvbrt6m34d35', 'conversation-1', '', '', '', 0, 0, '1329362d8728fbeb9bfe312005dba6bad62c710d49fb506384b8bae00a218c20');
INSERT INTO fixture_schema.helve_audit VALUES (35, 1798282447627723, 'run', 'succeeded', '', 'ann@example.com', 'place_order', 'R3', 'op_5z25ppi6cvbrt6m34d35', 'conversation-1', '', '', '', 0, 310, '9367b1ab2da0fc9e998025c67c05636b06872de1668c3f904bb98957ddc04382');
INSERT INTO fixture_schema.helve_audit VALUES (36, 1798282447644590, 'call', 'pending', 'ann@example.com via tok_gn34eith67q2', 'ann@example.com', 'place_order', 'R3', 'op_e2afjujnqvtkwfodzwjf', 'conversation-1', 'call_piano', '{"X-Tenant":"north","notify":["mail","sms"],"item":"piano","recipient":"Ann Thistlewood of 3 Harbour Row","note":"<é>","cents":9007199254740993,"pin":"[secret]"}', '', 0, 0, 'e0b3978f4965ac8a0840b6fa278e81370c55c2b0492fc54d0031ce29298a31af');
INSERT INTO fixture_schema.helve_audit VALUES (37, 1798282447655566, 'decision', 'denied', 'ann@example.com via tok_gn34eith67q2', 'ann@example.com', 'place_order', 'R3', 'op_e2afjujnqvtkwfodzwjf', 'conversation-1', '', '', 'denied by ann@example.com: too large for Ann Thistlewood of 3 Harbour Row', 0, 0, 'fd2c2688d208a36eaa41d91e8084698da9a040a76c431c83488d89df08ec7aba');
INSERT INTO fixture_schema.helve_audit VALUES (38, 1798282447659829, 'call', 'pending', 'ann@example.com via tok_gn34eith67q2', 'ann@example.com', 'place_order', 'R3', 'op_y4bi4x5mns3han7ptn6d', 'conversation-1', 'call_sold-out', '{"X-Tenant":"north","notify":["mail","sms"],"item":"sold-out","recipient":"Ann Thistlewood of 3 Harbour Row","note":"<é>","cents":9007199254740993,"pin":"[secret]"}', '', 0, 0, '1795e3d8c1958f59934a7c07dbf282ece618255625568839a54f7075bee869ff');
INSERT INTO fixture_schema.helve_audit VALUES (39, 1798282447661976, 'decision', 'approved', 'ann@example.com via tok_gn34eith67q2', 'ann@example.com', 'place_order', 'R3', 'op_y4bi4x5mns3han7ptn6d', 'conversation-1', '', '', '', 0, 0, '48657af66d991b2699c566862be5110f758077f82589e794ca4d418c2747b450');
INSERT INTO fixture_schema.helve_audit VALUES (40, 1798282447677404, 'run', 'running', '', 'ann@example.com', 'place_order', 'R3', 'op_y4bi4x5mns3han7ptn6d', 'conversation-1', '', '', '', 0, 0, '32744384ebc71a53e41854d6908dce39f8e8013eb6f678118f23fc981cfe2f43');
INSERT INTO fixture_schema.helve_audit VALUES (41, 1798282447681426, 'run', 'failed', '', 'ann@example.com', 'place_order', 'R3', 'op_y4bi4x5mns3han7ptn6d', 'conversation-1', '', '', 'HTTP 409 Conflict: none is left for Ann Thistlewood of 3 Harbour Row', 0, 266, '828ef909b1a49a181bb89d014b8f8c2cc3723f14bb4bad83cfaa05da9493ca0b');
INSERT INTO fixture_schema.helve_audit VALUES (42, 1798282447685426, 'call', 'pending', 'ann@example.com via tok_gn34eith67q2', 'ann@example.com', 'place_order', 'R3', 'op_5aif23vgnfiwwkxj6gwz', 'conversation-1', 'call_chair', '{"X-Tenant":"north","notify":["mail","sms"],"item":"chair","recipient":"Ann Thistlewood of 3 Harbour Row","note":"<é>","cents":9007199254740993,"pin":"[secret]"}', '', 0, 0, 'ecb351afa4d5846c7664c72d4a140dbfb8aa9d25d8a85f57b2675f137c55bc71');
INSERT INTO fixture_schema.helve_audit VALUES (43, 1798282447695496, 'decision', 'approved', 'ann@example.com via tok_gn34eith67q2', 'ann@example.com', 'place_order', 'R3', 'op_5aif23vgnfiwwkxj6gwz', 'conversation-1', '', '', '', 0, 0, '2ed76895406fcb2301912d89d8eb12a5035af9e02df6faeefc69183797d505dd');
INSERT INTO fixture_schema.helve_audit VALUES (44, 1798282447701425, 'run', 'running', '', 'ann@example.com', 'place_order', 'R3', 'op_5aif23vgnfiwwkxj6gwz', 'conversation-1', '', '', '', 0, 0, '6c231c663a3f73c5be2f73bd484b235a94e51db613c0cb7d926a153ce52f7d56');
INSERT INTO fixture_schema.helve_audit VALUES (45, 1798282447703534, 'run', 'succeeded', '', 'ann@example.com', 'place_order', 'R3', 'op_5aif23vgnfiwwkxj6gwz', 'conversation-1', '', '', '', 0, 272, '1a2c269cbdadb3dd867f7b3e0ccf23ff45f895afddd22cd749c6eb780f26f182');
INSERT INTO fixture_schema.helve_audit VALUES (46, 1798282447705938, 'undo', 'undoing', 'ann@example.com via tok_gn34eith67q2', 'ann@example.com', 'place_order', 'R3', 'op_5aif23vgnfiwwkxj6gwz', 'conversation-1', '', '', '', 0, 0, '21222c4b5ffbf0fb620c220c1b22a08fb0fcc18b9b52d862081bf21c2c068ae9');
INSERT INTO fixture_schema.helve_audit VALUES (47, 1798282447741997, 'undo', 'trying', '', 'ann@example.com', 'place_order', 'R3', 'op_5aif23vgnfiwwkxj6gwz', 'conversation-1', '', '', '', 0, 0, '640bb8bd2cefef600ab72d63ce3386da88a0bed38d41c58ff5eac13227c1471a');
INSERT INTO fixture_schema.helve_audit VALUES (48, 1798282447745830, 'undo', 'undone', '', 'ann@example.com', 'place_order', 'R3', 'op_5aif23vgnfiwwkxj6gwz', 'conversation-1', '', '', '', 0, 0, 'a28edf1e7ec2e2391986f1bc5e4a0622d2f3e7b4f15bc53653d50e107ae38b99');
INSERT INTO fixture_schema.helve_audit VALUES (49, 1798282447762177, 'call', 'pending', 'ann@example.com via tok_gn34eith67q2', 'ann@example.com', 'place_order', 'R3', 'op_qn6vzvheeyln4ic3qxfx', 'conversation-1', 'call_times-out', '{"X-Tenant":"north","notify":["mail","sms"],"item":"times-out","recipient":"Ann Thistlewood of 3 Harbour Row","note":"<é>","cents":9007199254740993,"pin":"[secret]"}', '', 0, 0, '56db44a97d3b3cf341e5062e2b507cff12ae421b9b3d56ba45a8981ead90b3a1');
INSERT INTO fixture_schema.helve_audit VALUES (50, 1798282447769038, 'decision', 'approved', 'ann@example.com via tok_gn34eith67q2', 'ann@example.com', 'place_order', 'R3', 'op_qn6vzvheeyln4ic3qxfx', 'conversation-1', '', '', '', 0, 0, '4ed756553406014b3d5650b30e5dd7d8288861a699bc4a1ef7243c9a7b23ce41');
INSERT INTO fixture_schema.helve_audit VALUES (51, 1798282447776993, 'run', 'running', '', 'ann@example.com', 'place_order', 'R3', 'op_qn6vzvheeyln4ic3qxfx', 'conversation-1', '', '', '', 0, 0, '18023c0318d9ad4084ae2a37f63d66e5b3e82465bef1078a2e3bb2b65768f5ad');
INSERT INTO fixture_schema.helve_audit VALUES (52, 1798282447783278, 'run', 'unknown', '', 'ann@example.com', 'place_order', 'R3', 'op_qn6vzvheeyln4ic3qxfx', 'conversation-1', '', '', 'HTTP 504 Gateway Timeout. The call may or may not have taken effect. Do not repeat it; check first, or tell the user', 0, 340, '7857b65c64cc8dc275329226b335ea0a414f546f3e86e6a767100881c9dca340');
INSERT INTO fixture_schema.helve_audit VALUES (53, 1798282447791458, 'call', 'pending', 'ann@example.com via tok_gn34eith67q2', 'ann@example.com', 'refund', 'R4', 'op_g6a7dzcav4jgrj2cttga', 'conversation-1', '', '{"id":"c 17","cents":2500,"pin":"[secret]"}', '', 0, 0, '09c5f5c61e75a6bdeb07342f12f4a48c0d94b39c0f254f4455aa3d589c0a4080');
INSERT INTO fixture_schema.helve_audit VALUES (54, 1798282447796879, 'decision', 'signed', 'carol@example.com via tok_c752ulkfj52e', 'ann@example.com', 'refund', 'R4', 'op_g6a7dzcav4jgrj2cttga', 'conversation-1', '', '', '', 0, 0, '755cfca05095e8a6039fc4a138f7afd65d7aa82e40e7779c05b22bad6636a637');
INSERT INTO fixture_schema.helve_audit VALUES (55, 1798282447799572, 'call', 'pending', 'ann@example.com via tok_gn34eith67q2', 'ann@example.com', 'place_order', 'R3', 'op_zcdh5fmcvv6sjdyno5x4', 'conversation-1', 'call_desk', '{"X-Tenant":"north","notify":["mail","sms"],"item":"desk","recipient":"Ann Thistlewood of 3 Harbour Row","note":"<é>","cents":9007199254740993,"pin":"[secret]"}', '', 0, 0, 'f05dd25f9a27827779cc46c68c128ec6ce0b31e8ec72bfc0db7f5ee279262888');


--
-- Data for Name: helve_idempotency_keys; Type: TABLE DATA; Schema: fixture_schema; Owner: -
--

INSERT INTO fixture_schema.helve_idempotency_keys VALUES ('14c914bc8e19b0a34c590f7846ef9593c0aa333360712c565c18c5d078d065eb', 'op_ukvqxjwckhwj3ije6kct');
INSERT INTO fixture_schema.helve_idempotency_keys VALUES ('0b5c5cc515548833dfcc3c3a6af3a40585cd3356e6ded2226e3e299752ec7847', 'op_5z25ppi6cvbrt6m34d35');


--
-- Data for Name: helve_meta; Type: TABLE DATA; Schema: fixture_schema; Owner: -
--

INSERT INTO fixture_schema.helve_meta VALUES ('format', '1');
INSERT INTO fixture_schema.helve_meta VALUES ('key', 'd44528d3ba55235ea6c7db2d35115a5a66a19100257b1dcef3286e4c6b0b2913');
INSERT INTO fixture_schema.helve_meta VALUES ('head', '55:f05dd25f9a27827779cc46c68c128ec6ce0b31e8ec72bfc0db7f5ee279262888');


--
-- Data for Name: helve_operations; Type: TABLE DATA; Schema: fixture_schema; Owner: -
--

INSERT INTO fixture_schema.helve_operations VALUES (14, 'op_ukvqxjwckhwj3ije6kct', 'succeeded', 'bob@example.com', 'tok_lhahhmaheynq', 'place_order', 'conversation-2', '8f7d622ca948da89e6d52e275119bbd25dd06197e5dffe25c2aaef4e7130edb7', 1798282447296008, 0, 0, '', '{"id":"op_ukvqxjwckhwj3ije6kct","state":"succeeded","seq":14,"tool":"place_order","arguments":{"X-Tenant":"north","notify":["mail","sms"],"item":"lamp","recipient":"Bob Quillfeather of 12 Larkspur Lane","note":"<é>","cents":9007199254740993,"pin":"[secret]"},"risk":"R3","principal":{"id":"bob@example.com","roles":["approver"],"attributes":{"via":"tok_lhahhmaheynq"}},"conversation":"conversation-2","approvals":[{"by":"bob@example.com","at":"2026-12-26T10:54:07.206314Z"}],"undoable":true,"result":"{\"id\":\"order-lamp\",\"recipient\":\"Bob Quillfeather of 12 Larkspur Lane\"}","createdAt":"2026-12-26T10:54:07.189892Z","updatedAt":"2026-12-26T10:54:07.296008Z","expiresAt":"2276-10-26T10:54:07.189892Z","claim":16,"ended":17}
', '\x4adb4c60cf4bbec6074a38a1643e8837cad825e72be59f92591a0f362ca4efd02349bcd6724e7fbfff74444ac529e1ef64f6472468e1fdb7b933bd46e1bc9bbfb388fe615fb84a46646fcb75ea65e467b566a73426feaa7b7461e1356ec23a684b6a69f2fbea6c129431f9eadd1fbcdc2e7e5e6ab7122ea94bb2eddc25ce1a5d9e940dd3f7ed877ef7324a1c395f40cbc9ac23eaa9fc41bd8a15ef77d1e234aaea04a3954f4723bcc9076c706c88220f329f3a761847e0e27033b0df148c65d823562a929080f029297f1c0994352f0e55f1bd4e3f759d785c8bc2dffc456f7762807f3cfb138909803dc85a9678db9b307b28ab763eb188d8f9586394d9f587536a25a4b4a08f8d76d91942beeb16d43332c1f4fb46148e3f3afebafda41d98dfc891775c5dd7c84c8e41ed8201881590c79fe6f27cfd010d8dfd55709924ec65197538301316bfda0605647cc5ee0f5ab587566e955c3e04538368edbd56d7507322bc5f7bc021888071a02b5d2ce72a5aada9733de5e66d0f15d45217a069016a53ed4601972260043f5faad7c24c9d05d8b5c9fd0238150424b71dabe649df39643900525f5b83203574ca5bf82310099005c88f1af76f89f2acbc5d5150f497cfebaf37', '\x521af187a6451ede3aaa152c9359336e265bc89455a7ce45bfd6f8385c7fc18574bac143aebd3dc6cacbb5ba72579651f1a63d65fbe79cbcc25d3c489feab59f270878e07cf5107173b9a0f44c925bdea953b0408baeb59bd3b60e5dec80fd6d5ebc6a3f7c45332263ea288114b132a604e430cc07494970a31c06793504fd671ac358dc54acd26f811bfb62b77bbd3eeff294442f54ba2d4dd7afc1b873e79d20afee5028c22cad3e75fc298e03e702fdb9dd1f6b4ebe6244f7962375916a95f246dd9d3e98b58c80a65bfcac1549ef');
INSERT INTO fixture_schema.helve_operations VALUES (18, 'op_gselwfn5e23i24pbisl2', 'denied', 'bob@example.com', 'tok_lhahhmaheynq', 'place_order', 'conversation-2', '1b0317bab1bdd9979a59f1911371971b42f2be0520f96a20085b4dd281d224ca', 1798282447326914, 0, 0, '', '{"id":"op_gselwfn5e23i24pbisl2","state":"denied","seq":18,"tool":"place_order","arguments":{"X-Tenant":"north","notify":["mail","sms"],"item":"piano","recipient":"Bob Quillfeather of 12 Larkspur Lane","note":"<é>","cents":9007199254740993,"pin":"[secret]"},"risk":"R3","principal":{"id":"bob@example.com","roles":["approver"],"attributes":{"via":"tok_lhahhmaheynq"}},"conversation":"conversation-2","undoable":false,"reason":"denied by bob@example.com: too large for Bob Quillfeather of 12 Larkspur Lane","createdAt":"2026-12-26T10:54:07.311703Z","updatedAt":"2026-12-26T10:54:07.326914Z","expiresAt":"2276-10-26T10:54:07.311703Z"}
', NULL, NULL);
INSERT INTO fixture_schema.helve_operations VALUES (20, 'op_6cz5dugtdkak5lv2ufm7', 'failed', 'bob@example.com', 'tok_lhahhmaheynq', 'place_order', 'conversation-2', 'd5b00d1974c0e14b1bd0f688173d6cad964ceb0ee813ea9e064a037491a7beff', 1798282447382107, 0, 0, '', '{"id":"op_6cz5dugtdkak5lv2ufm7","state":"failed","seq":20,"tool":"place_order","arguments":{"X-Tenant":"north","notify":["mail","sms"],"item":"sold-out","recipient":"Bob Quillfeather of 12 Larkspur Lane","note":"<é>","cents":9007199254740993,"pin":"[secret]"},"risk":"R3","principal":{"id":"bob@example.com","roles":["approver"],"attributes":{"via":"tok_lhahhmaheynq"}},"conversation":"conversation-2","approvals":[{"by":"bob@example.com","at":"2026-12-26T10:54:07.361081Z"}],"undoable":false,"reason":"HTTP 409 Conflict: none is left for Bob Quillfeather of 12 Larkspur Lane","createdAt":"2026-12-26T10:54:07.343778Z","updatedAt":"2026-12-26T10:54:07.382107Z","expiresAt":"2276-10-26T10:54:07.343778Z","tries":1,"claim":22}
', NULL, '\x82144d7119e60e27bc792b79620ca3e31d0ad1f866a50a4b1de59d8386bb794782abb79ed23a134a4f6a06df7e566ba49b5c04a799430e43357b854dd73167c743ff91723e949c302d0ab84ec962df3e415c5d9aa1e580b568ce80a04886d3c9e1201ea30a76a53e1d5124896619e8b4bc300154c6980386432c3a2fbb2937ea411db3a6882e206ed40a1cb47b1e49670c61');
INSERT INTO fixture_schema.helve_operations VALUES (24, 'op_sf7cjlwvip72kfhsqzdw', 'undone', 'bob@example.com', 'tok_lhahhmaheynq', 'place_order', 'conversation-2', '221293aab366241d824765b05e2d4b7f0654b2216dbee5e56fb94896f7b0d89d', 1798282447517572, 0, 0, '', '{"id":"op_sf7cjlwvip72kfhsqzdw","state":"undone","seq":24,"tool":"place_order","arguments":{"X-Tenant":"north","notify":["mail","sms"],"item":"chair","recipient":"Bob Quillfeather of 12 Larkspur Lane","note":"<é>","cents":9007199254740993,"pin":"[secret]"},"risk":"R3","principal":{"id":"bob@example.com","roles":["approver"],"attributes":{"via":"tok_lhahhmaheynq"}},"conversation":"conversation-2","approvals":[{"by":"bob@example.com","at":"2026-12-26T10:54:07.401898Z"}],"undoable":false,"result":"{\"id\":\"order-chair\",\"recipient\":\"Bob Quillfeather of 12 Larkspur Lane\"}","createdAt":"2026-12-26T10:54:07.390242Z","updatedAt":"2026-12-26T10:54:07.517572Z","expiresAt":"2276-10-26T10:54:07.390242Z","tries":1,"claim":29,"ended":27}
', NULL, '\x16c3daf4b9bbadb57f459e45a046a74fd2de5979baa7d52edbb841470eef5dfbc0508aa76c193406e1b45a2cfb78c7807f2c30501200dd635cf59885be21508e60a0d378e160863ff9ab8c4bc69c23f75326bcd82d286c3648b7f3c742ad0b8954e8942f1b4f9d0637f4654eeb78ad9991f9040c3fff8e4837082427a799fccf8745451e9ea9c715d320774f972028776698df76e858af0c0884069982313437384bafb81594f512e87106723f20dbd66f61dfc3c5be6daa15a889cd9dabb52600bca196d1a8249c62875487b4449f8306b3');
INSERT INTO fixture_schema.helve_operations VALUES (49, 'op_qn6vzvheeyln4ic3qxfx', 'unknown', 'ann@example.com', 'tok_gn34eith67q2', 'place_order', 'conversation-1', '47cf4a4290911e0bad8b8d11bf743c6ac9bef0d43ef38988f938cbf4ccb1ee59', 1798282447783278, 0, 0, '', '{"id":"op_qn6vzvheeyln4ic3qxfx","state":"unknown","seq":49,"tool":"place_order","arguments":{"X-Tenant":"north","notify":["mail","sms"],"item":"times-out","recipient":"Ann Thistlewood of 3 Harbour Row","note":"<é>","cents":9007199254740993,"pin":"[secret]"},"risk":"R3","principal":{"id":"ann@example.com","roles":["user"],"attributes":{"via":"tok_gn34eith67q2"}},"conversation":"conversation-1","approvals":[{"by":"ann@example.com","at":"2026-12-26T10:54:07.769038Z"}],"undoable":true,"reason":"HTTP 504 Gateway Timeout. The call may or may not have taken effect. Do not repeat it; check first, or tell the user","createdAt":"2026-12-26T10:54:07.762177Z","updatedAt":"2026-12-26T10:54:07.783278Z","expiresAt":"2276-10-26T10:54:07.762177Z","tries":1,"claim":51}
', '\x8d5a477e343f75ae623f4e6f3ea1ce41719ac74f6196421e349a6b812372c534a7edc92a4223cd7b5fb517748a08d1b608300e2bf8d77c0ffb54b0bb3770271a8f163b49e40c66e156360b99d75aacad1e4297eb97c327ba630e5fffda3bed1ee8badfb2db24de88937fbf4e16b18fcf741180c1844eb951d2a3b3c53a6bec4da201a1f666bb5aceb4cb4282ca4387e9543d2dcbd898cdae51568096860b74d3e4680f9de9c41aebb6fef44aa8eea1d5fae053726d7e9eba5c1f89f6a5ce4ab1589cd632fcfd8b67e8259561cdc1227213b600f5ef7ee541ec33c6f853beabd8f28120f3a1c5f80834f4ab1c757571a5ab86e24b792dfd097bce62084ff3db8621f893b2b1bde55cae1561956b545eca4a5cef1b1e242edf2d3a9acc14625c18000c044d2542e27d535ed8b3ab79635fd0c6b81319e3a142a2af3acabc03f5a99855162ff485fa69cccba8645f95aeb8c64ecb33c7b33ae49e1d779201b74c2e131e41341b20e3bfed8e257da1bb01aab36ab615ba352881402f5cf1b44690a3d93a23ba98782716b7a5b64b475d1443187214cc6d08680188207ef419ec0c439d1e22073eabf92f00437d17a0a9a311176a51563920301f7d012ca186c7b5de6f5eda105e6ff26c', NULL);
INSERT INTO fixture_schema.helve_operations VALUES (53, 'op_g6a7dzcav4jgrj2cttga', 'pending', 'ann@example.com', 'tok_gn34eith67q2', 'refund', 'conversation-1', '72053d855b27a3b355939079a337b38b01317eeed7971398f68e285f503da62d', 1798282447791458, 9682282447791458, 0, '', '{"id":"op_g6a7dzcav4jgrj2cttga","state":"pending","seq":53,"tool":"refund","arguments":{"id":"c 17","cents":2500,"pin":"[secret]"},"risk":"R4","principal":{"id":"ann@example.com","roles":["user"],"attributes":{"via":"tok_gn34eith67q2"}},"conversation":"conversation-1","approvals":[{"by":"carol@example.com","at":"2026-12-26T10:54:07.796879Z"}],"undoable":false,"createdAt":"2026-12-26T10:54:07.791458Z","updatedAt":"2026-12-26T10:54:07.791458Z","expiresAt":"2276-10-26T10:54:07.791458Z"}
', '\x37699582e455e70a33228be679eef60ba68a0fcd31fa2392ed7377e19d55e593b29f7a14c294455f82f7c053c783a129fe4801e1a6322f9af649afaad313b979600dc3bbb434eea0b689199aa244a0f215297d3d5b14c458d7d249874232d5f85a138c2f0724f96111e861e37a3b68b6116b2105fdd407c90ceb7cf5259cf24f2454605ef0476973ca5a136ead4b256aa38dc4e5f9e9b15e4c702ab0486d705e1e2396f6ee3f6e25215b2a3e5ad4f7b2677316581a5f759249adba97eaaef03776a140fa566852f3a5548742cf6c53a98c2b7b63f6ad5f0471ac78931cc0c551bc6be8b884b1d666b71889cd945262620deafe04ea19f0f3061bda98c1deac7f93e3e79e4ca3f831b63ca249901228b6c24c43f0a1bc3da82003116198bab0d8c9e39c', NULL);
INSERT INTO fixture_schema.helve_operations VALUES (55, 'op_zcdh5fmcvv6sjdyno5x4', 'pending', 'ann@example.com', 'tok_gn34eith67q2', 'place_order', 'conversation-1', '08a15c86a2297cfa2f76388d6b988d7b99fb051789190198bb3b0b66801b577e', 1798282447799572, 9682282447799572, 0, '', '{"id":"op_zcdh5fmcvv6sjdyno5x4","state":"pending","seq":55,"tool":"place_order","arguments":{"X-Tenant":"north","notify":["mail","sms"],"item":"desk","recipient":"Ann Thistlewood of 3 Harbour Row","note":"<é>","cents":9007199254740993,"pin":"[secret]"},"risk":"R3","principal":{"id":"ann@example.com","roles":["user"],"attributes":{"via":"tok_gn34eith67q2"}},"conversation":"conversation-1","undoable":true,"createdAt":"2026-12-26T10:54:07.799572Z","updatedAt":"2026-12-26T10:54:07.799572Z","expiresAt":"2276-10-26T10:54:07.799572Z"}
', '\xdeed8750ba95a68e240c4fa05af5d78087ff448fa854b8b6687d208b5f6ce4d0aaa6d8f29948196e610d5bce9ff797bfea4e7d2ca041adf39380949b693fca25312eb78b6a42bc261a736c4eda5e72a9792093af1f923e75ac5c86ec2238ce87476fc4fa61792e5a1646c74e7640b5a7937ae45c36312ce952593fc4f58be57bc00da46f06f1b73450540f65832204a35c2330eeead190ad1982945f9fb17d1534d81699afa4f2750ab6fd3c4e4a12da755ca495ebcc7d34edcdbd6795fbe5282045640fa4767d82fe17c64430470cec7968e82614eaa4759dbbbab957b4dc06ef83b8dfbd8b2edeb606ad913e4a36868d76350e4f6627447c0885afd0014464c1743a04d0623e2aa3bec071c89728c690a7404967fdafd22534c7ecd9d70c1afb17d10218971576fe5e7c631c5f0aa97b93a634f7c99b0b2ab09e65446c96c5df8a891e50607ad4737a01ad92a99d23be145024c0f515fb96c49c272b50b9445d1a93a3702ddd4f89c1bbeb198e94dd4f78209ff6cf43cf150d38da271435851b8421b0a028081307d508c55a2717a31e2a970879c29d5d490649e9149401e98a5d29a85b3ebbf3822f2437058d6de3a7b849669837032e3492b669d177', NULL);
INSERT INTO fixture_schema.helve_operations VALUES (32, 'op_5z25ppi6cvbrt6m34d35', 'succeeded', 'ann@example.com', 'tok_gn34eith67q2', 'place_order', 'conversation-1', '7b44869d1d0bf8cafc59b3afc5ce8cfcba36e108507b7baad7dab7a61f790b37', 1798282447627723, 0, 0, '', '{"id":"op_5z25ppi6cvbrt6m34d35","state":"succeeded","seq":32,"tool":"place_order","arguments":{"X-Tenant":"north","notify":["mail","sms"],"item":"lamp","recipient":"Ann Thistlewood of 3 Harbour Row","note":"<é>","cents":9007199254740993,"pin":"[secret]"},"risk":"R3","principal":{"id":"ann@example.com","roles":["user"],"attributes":{"via":"tok_gn34eith67q2"}},"conversation":"conversation-1","approvals":[{"by":"bob@example.com","at":"2026-12-26T10:54:07.56971Z"}],"undoable":true,"result":"{\"id\":\"order-lamp\",\"recipient\":\"Ann Thistlewood of 3 Harbour Row\"}","createdAt":"2026-12-26T10:54:07.561583Z","updatedAt":"2026-12-26T10:54:07.627723Z","expiresAt":"2276-10-26T10:54:07.561583Z","claim":34,"ended":35}
', '\xbf034711a2c0cc4c177a8ad58cdcdaec33b4f5fdf732ec02a95352d32d83b82ba417e2ec1619394ea6b75db02752c11284d9b22d4b5e859ef97abf627467161e53f8160419de98907e922cab0fa8660c9280a096dbe59f6aba9071f90b02712adbfa375a15e3130dc2f4f8be38563b104d7fb19575d550c01dc366ecc81f99f0d59cb56c9018b04cd23d31e8244723b00f3e1e0b9e12fb88deff71ceeaef31efd5a2680204e61083282326d759248597d58089ebddb1132a435d3ba168f9c05f7803f6dd05abc96e7b1609181f080c2db66e4c2542a47b155b4334bb7777286ee958992792e0543b55a85b2f12cffc43101aded28204defe63e404f6b65a8453b8f9bee4eaef972d4ba4a76412c5bdf86853e976cfb2504c117727e2e78a987b4a43c45e3b11006f0de21e7249e3e1f3f25f79bab9c7a347000ecdbe2d6fd3a0091af22d4be2842d1b306d5729a296ebe56f099fbca2a72ea3a4314ca5b8509d0e5a1abfd93458756616920550286315b9a57b328d562eda669e31dff3483f29ddf26f790853e6fca714c0a9df8fb9d48c2cd2bd1c789b0ca2b34e4fd5342507c69cf6fb4590e22a49b220ea040dac1a8bb4d95f39ca50869bcb405dca8e', '\xe85a5dfeb715336c68c6e3acf04fe2a1ce609b8f187a78297bc6ecfccec3a6afbb5fd7a861fe84c98fc34d88d0cf19d2f46f9717b3f53d9e42444532ccd6649ee2142bfe141c854814d2d9a482c2a5ff784a88a2160de846f0ab79b090d6dc5edd78cac4e0bf6acbe56b58bb8e5a137920a8c5094bc5f4a4ba4e293d57112306e44a7afa9aca0d497ed6e34aaaf8dc387c72b0a6fe2f0f94b1fe5ec6fdf78d390d9012be2fa71b07581b39bb54220ddebf5cb83bcd54d9563f175a032fc760367e36084e87021a82');
INSERT INTO fixture_schema.helve_operations VALUES (36, 'op_e2afjujnqvtkwfodzwjf', 'denied', 'ann@example.com', 'tok_gn34eith67q2', 'place_order', 'conversation-1', '688ef830be1858a09e0272b5ec36c32c61b76c67558d8aa86f7e0aa1a55f40a9', 1798282447655566, 0, 0, '', '{"id":"op_e2afjujnqvtkwfodzwjf","state":"denied","seq":36,"tool":"place_order","arguments":{"X-Tenant":"north","notify":["mail","sms"],"item":"piano","recipient":"Ann Thistlewood of 3 Harbour Row","note":"<é>","cents":9007199254740993,"pin":"[secret]"},"risk":"R3","principal":{"id":"ann@example.com","roles":["user"],"attributes":{"via":"tok_gn34eith67q2"}},"conversation":"conversation-1","undoable":false,"reason":"denied by ann@example.com: too large for Ann Thistlewood of 3 Harbour Row","createdAt":"2026-12-26T10:54:07.64459Z","updatedAt":"2026-12-26T10:54:07.655566Z","expiresAt":"2276-10-26T10:54:07.64459Z"}
', NULL, NULL);
INSERT INTO fixture_schema.helve_operations VALUES (38, 'op_y4bi4x5mns3han7ptn6d', 'failed', 'ann@example.com', 'tok_gn34eith67q2', 'place_order', 'conversation-1', '9648cd44371dd3875f87ec24ee3afc86ed5b48d272fc4e2bf31d0fda6f6be155', 1798282447681426, 0, 0, '', '{"id":"op_y4bi4x5mns3han7ptn6d","state":"failed","seq":38,"tool":"place_order","arguments":{"X-Tenant":"north","notify":["mail","sms"],"item":"sold-out","recipient":"Ann Thistlewood of 3 Harbour Row","note":"<é>","cents":9007199254740993,"pin":"[secret]"},"risk":"R3","principal":{"id":"ann@example.com","roles":["user"],"attributes":{"via":"tok_gn34eith67q2"}},"conversation":"conversation-1","approvals":[{"by":"ann@example.com","at":"2026-12-26T10:54:07.661976Z"}],"undoable":false,"reason":"HTTP 409 Conflict: none is left for Ann Thistlewood of 3 Harbour Row","createdAt":"2026-12-26T10:54:07.659829Z","updatedAt":"2026-12-26T10:54:07.681426Z","expiresAt":"2276-10-26T10:54:07.659829Z","tries":1,"claim":40}
', NULL, '\xef0439ce7d15bc8a849b528b35a265cdb582002f1ab7ce9f6ab380b464c292d7af2eb8004bc7c02d94a642a9a7fbf09db057e4eec8aaa118d32625f14f8c14d312a125c4465e1fac33197dc135d770df5ea034c5db0c24bfcc67b6af03e3c7481c4cf25b46841082a58790a2e87a4dd680c8b547503416a7f4535b16f83df1b1d5e651ae75567e2ffe9adc4bf49a');
INSERT INTO fixture_schema.helve_operations VALUES (42, 'op_5aif23vgnfiwwkxj6gwz', 'undone', 'ann@example.com', 'tok_gn34eith67q2', 'place_order', 'conversation-1', 'd647763fa268535110a0cc1a9263f27335492557f6fd9fb6137a20068e839354', 1798282447745830, 0, 0, '', '{"id":"op_5aif23vgnfiwwkxj6gwz","state":"undone","seq":42,"tool":"place_order","arguments":{"X-Tenant":"north","notify":["mail","sms"],"item":"chair","recipient":"Ann Thistlewood of 3 Harbour Row","note":"<é>","cents":9007199254740993,"pin":"[secret]"},"risk":"R3","principal":{"id":"ann@example.com","roles":["user"],"attributes":{"via":"tok_gn34eith67q2"}},"conversation":"conversation-1","approvals":[{"by":"ann@example.com","at":"2026-12-26T10:54:07.695496Z"}],"undoable":false,"result":"{\"id\":\"order-chair\",\"recipient\":\"Ann Thistlewood of 3 Harbour Row\"}","createdAt":"2026-12-26T10:54:07.685426Z","updatedAt":"2026-12-26T10:54:07.74583Z","expiresAt":"2276-10-26T10:54:07.685426Z","tries":1,"claim":47,"ended":45}
', NULL, '\x7c9097bc6c8bbe8983d8236c429a46578097199d77c23901c71057a66031e7f40389b9bad85a8f6c2b83db99c958a955332cfb72d00155c60d37c5119fa760388a7ee55f01614ca131ef5a9128541f874e1adfd1713df004d70494125ac70c62b7251f0e74e1de919497b2c30209ff1c71b8c296a156b877b862d216809766880b7271fb275b750b17743621b1db77714be7ae7ea5bb3f0d1d37588b750641621c5fffc8c339eabb2b93edbe34b48e64d1bf5f70a57ee4c73146037a245981d71dc9d6d2eea626ae7a96');


--
-- Data for Name: helve_tokens; Type: TABLE DATA; Schema: fixture_schema; Owner: -
--

INSERT INTO fixture_schema.helve_tokens VALUES ('tok_isvok5mvd6js', '7ea3c35006bdd23bdc6f3f4ef83a951ed6e452213fd0fd3ed7f1ef2f7185b357', 'hlv_', '', 'carol@example.com', 'admin', 'lost laptop', '', 1798282446541823, 0, 1798282446626586);
INSERT INTO fixture_schema.helve_tokens VALUES ('tok_c752ulkfj52e', '3cc57409874586ca03953af0e8ebafd2f9ba6dc5fcfd5911c7d801c222e518ef', 'hlv_', '', 'carol@example.com', 'admin', 'laptop', '', 1798282446692160, 9682282446673078, 0);
INSERT INTO fixture_schema.helve_tokens VALUES ('tok_nnobhfimmyco', '7faf036d1439d334c1c703139c7283dbc23e39fbf93103e52efaef8d50dd97a5', 'hlv_', '', 'ann@example.com', 'user', 'lost laptop', '', 1798282446765400, 0, 1798282446834373);
INSERT INTO fixture_schema.helve_tokens VALUES ('tok_gn34eith67q2', '000b08f28b24daf75e990e62e8e8d32d89c415c27d836a64b6a383d3e45f3a52', 'hlv_', '', 'ann@example.com', 'user', 'laptop', '', 1798282446908849, 9682282446908399, 0);
INSERT INTO fixture_schema.helve_tokens VALUES ('tok_6wdrpobslghf', 'ee889171a4c1d982380eb9ddced0fcbe8620b93de2770aad1bf8dc2614b7d235', 'hlv_', '', 'bob@example.com', 'approver', 'lost laptop', '', 1798282447004594, 0, 1798282447022939);
INSERT INTO fixture_schema.helve_tokens VALUES ('tok_lhahhmaheynq', 'c622d7945f455130b05052033d067dc893a88d6f828f177aba3b70059959cbf8', 'hlv_', '', 'bob@example.com', 'approver', 'laptop', '', 1798282447064066, 9682282447063684, 0);
INSERT INTO fixture_schema.helve_tokens VALUES ('tok_fpaz5sumcm7t', '2f6e06fdc75e5cd741c9b96d51306af1a9046f2baee0376e9582502b3cc0cecb', 'hls_', 'tok_c752ulkfj52e', 'carol@example.com', 'admin', 'null', '', 1798282446736246, 9682282447826151, 0);
INSERT INTO fixture_schema.helve_tokens VALUES ('tok_tmmy55kdtqvy', '4c387b9aa4dcc2282cf1cfeec27ecd69d2bad41600b3cf49c10a48cce7958f30', 'hls_', 'tok_gn34eith67q2', 'ann@example.com', 'user', 'null', '', 1798282446956021, 9682282447826151, 0);
INSERT INTO fixture_schema.helve_tokens VALUES ('tok_etjrxxgczcar', '074be62090ba22d6cdf4df5b34a2aa9fc5affa545e2dd8a40f1bb24860da3a63', 'hls_', 'tok_lhahhmaheynq', 'bob@example.com', 'approver', 'null', '', 1798282447112564, 9682282447826151, 0);


--
-- Data for Name: helve_usage; Type: TABLE DATA; Schema: fixture_schema; Owner: -
--

INSERT INTO fixture_schema.helve_usage VALUES (1798279200000000, 'find_customers', 2, 0, 0, 2, 283);
INSERT INTO fixture_schema.helve_usage VALUES (1798279200000000, 'refund', 1, 0, 0, 0, 0);
INSERT INTO fixture_schema.helve_usage VALUES (1798279200000000, 'place_order', 10, 3, 0, 7, 2119);


--
-- Name: river_job_id_seq; Type: SEQUENCE SET; Schema: fixture_job_schema; Owner: -
--

SELECT pg_catalog.setval('fixture_job_schema.river_job_id_seq', 9, true);


--
-- Name: river_notification_id_seq; Type: SEQUENCE SET; Schema: fixture_job_schema; Owner: -
--

SELECT pg_catalog.setval('fixture_job_schema.river_notification_id_seq', 1, false);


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
-- Name: helve_audit helve_audit_pkey; Type: CONSTRAINT; Schema: fixture_schema; Owner: -
--

ALTER TABLE ONLY fixture_schema.helve_audit
    ADD CONSTRAINT helve_audit_pkey PRIMARY KEY (seq);


--
-- Name: helve_idempotency_keys helve_idempotency_keys_pkey; Type: CONSTRAINT; Schema: fixture_schema; Owner: -
--

ALTER TABLE ONLY fixture_schema.helve_idempotency_keys
    ADD CONSTRAINT helve_idempotency_keys_pkey PRIMARY KEY (digest);


--
-- Name: helve_meta helve_meta_pkey; Type: CONSTRAINT; Schema: fixture_schema; Owner: -
--

ALTER TABLE ONLY fixture_schema.helve_meta
    ADD CONSTRAINT helve_meta_pkey PRIMARY KEY (name);


--
-- Name: helve_operations helve_operations_id_key; Type: CONSTRAINT; Schema: fixture_schema; Owner: -
--

ALTER TABLE ONLY fixture_schema.helve_operations
    ADD CONSTRAINT helve_operations_id_key UNIQUE (id);


--
-- Name: helve_operations helve_operations_pkey; Type: CONSTRAINT; Schema: fixture_schema; Owner: -
--

ALTER TABLE ONLY fixture_schema.helve_operations
    ADD CONSTRAINT helve_operations_pkey PRIMARY KEY (seq);


--
-- Name: helve_tokens helve_tokens_hash_key; Type: CONSTRAINT; Schema: fixture_schema; Owner: -
--

ALTER TABLE ONLY fixture_schema.helve_tokens
    ADD CONSTRAINT helve_tokens_hash_key UNIQUE (hash);


--
-- Name: helve_tokens helve_tokens_pkey; Type: CONSTRAINT; Schema: fixture_schema; Owner: -
--

ALTER TABLE ONLY fixture_schema.helve_tokens
    ADD CONSTRAINT helve_tokens_pkey PRIMARY KEY (id);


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
-- Name: helve_operations_conversation; Type: INDEX; Schema: fixture_schema; Owner: -
--

CREATE INDEX helve_operations_conversation ON fixture_schema.helve_operations USING btree (conversation, seq);


--
-- Name: helve_operations_digest; Type: INDEX; Schema: fixture_schema; Owner: -
--

CREATE INDEX helve_operations_digest ON fixture_schema.helve_operations USING btree (digest, state);


--
-- Name: helve_operations_due; Type: INDEX; Schema: fixture_schema; Owner: -
--

CREATE INDEX helve_operations_due ON fixture_schema.helve_operations USING btree (due_at) WHERE (due_at > 0);


--
-- Name: helve_operations_inbox; Type: INDEX; Schema: fixture_schema; Owner: -
--

CREATE INDEX helve_operations_inbox ON fixture_schema.helve_operations USING btree (principal, state, seq);


--
-- Name: helve_operations_principal; Type: INDEX; Schema: fixture_schema; Owner: -
--

CREATE INDEX helve_operations_principal ON fixture_schema.helve_operations USING btree (principal, seq);


--
-- Name: helve_operations_state; Type: INDEX; Schema: fixture_schema; Owner: -
--

CREATE INDEX helve_operations_state ON fixture_schema.helve_operations USING btree (state, seq);


--
-- Name: helve_operations_tool; Type: INDEX; Schema: fixture_schema; Owner: -
--

CREATE INDEX helve_operations_tool ON fixture_schema.helve_operations USING btree (tool, seq);


--
-- PostgreSQL database dump complete
--


