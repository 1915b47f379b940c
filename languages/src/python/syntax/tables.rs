//! The names that mean something to Python, its library and its best-known packages.

use refactor_schemas::code::BlockerKind::{Clock, Database, Environment, Files, Network, Process, Randomness};

use crate::syntax::Table;

pub const STANDARD_MODULES: &str = include_str!("standard_modules.txt");

pub const KEYWORDS: &str = "False None True and as assert async await break class continue def del elif else except
    finally for from global if import in is lambda nonlocal not or pass raise return try while with yield";

pub fn table(table: Table) -> &'static str {
    match table {
        Table::Blocker(Clock) => {
            "time.time* time.monotonic* time.perf_counter* time.process_time* time.clock* time.sleep time.localtime()
            time.gmtime() time.ctime() time.asctime() time.strftime(_) datetime.datetime.now datetime.datetime.utcnow
            datetime.datetime.today datetime.date.today asyncio.sleep timeit.default_timer django.utils.timezone.now
            arrow.now arrow.utcnow pendulum.now"
        }
        Table::Blocker(Randomness) => "random.* secrets.* os.urandom uuid.uuid1 uuid.uuid4 numpy.random.*",
        Table::Blocker(Environment) => {
            "os.environ* os.getenv os.putenv os.unsetenv os.getcwd os.getlogin os.getpid os.getuid os.uname os.cpu_count
            os.get_terminal_size os.path.expanduser os.path.expandvars sys.argv* sys.stdin* input raw_input getpass.*
            platform.* locale.getlocale locale.setlocale locale.getdefaultlocale locale.getpreferredencoding
            socket.gethostname shutil.which shutil.get_terminal_size pathlib.Path.home pathlib.Path.cwd
            django.conf.settings.*"
        }
        Table::Blocker(Files) => {
            "open io.open codecs.open os.open os.fdopen os.remove os.unlink os.rename* os.replace os.mkdir os.makedirs
            os.rmdir os.removedirs os.listdir os.scandir os.walk os.stat os.lstat os.chmod os.chown os.chdir os.access
            os.link os.symlink os.readlink os.utime os.path.exists os.path.lexists os.path.isfile os.path.isdir
            os.path.islink os.path.get* shutil.* glob.glob glob.iglob tempfile.* fileinput.* gzip.open bz2.open
            lzma.open zipfile.ZipFile tarfile.open logging.FileHandler xml.etree.ElementTree.parse pandas.read_csv
            pandas.read_excel"
        }
        Table::Blocker(Network) => {
            "socket.socket socket.create_* socket.getaddrinfo socket.gethostby* socket.getfqdn urllib.request.urlopen
            urllib.request.urlretrieve urllib.request.build_opener urllib.urlopen urllib2.urlopen
            http.client.HTTPConnection http.client.HTTPSConnection http.server.HTTPServer smtplib.SMTP smtplib.SMTP_SSL
            ftplib.FTP* imaplib.IMAP4* poplib.POP3* telnetlib.Telnet xmlrpc.client.ServerProxy asyncio.open_connection
            asyncio.start_server requests.* httpx.* urllib3.* aiohttp.* boto3.* paramiko.* pika.*"
        }
        Table::Blocker(Database) => {
            "sqlite3.connect shelve.open dbm.open psycopg2.connect psycopg.connect pymysql.connect MySQLdb.connect
            mysql.connector.connect pyodbc.connect pymssql.connect cx_Oracle.connect oracledb.connect
            pymongo.MongoClient redis.Redis* redis.StrictRedis redis.from_url sqlalchemy.create_engine
            sqlalchemy.orm.Session django.db.connection.* pandas.read_sql*"
        }
        Table::Blocker(Process) => {
            "subprocess.run subprocess.call subprocess.check_* subprocess.Popen subprocess.get* os.system os.popen
            os.fork os.exec* os.spawn* os.kill* os._exit os.abort sys.exit exit quit multiprocessing.Process
            multiprocessing.Pool threading.Thread threading.Timer concurrent.futures.ProcessPoolExecutor signal.signal
            signal.alarm asyncio.create_subprocess_* webbrowser.open*"
        }
        Table::Harmless => {
            "random.Random(_) time.timezone requests.exceptions.* requests.codes.* requests.RequestException
            requests.HTTPError shutil.Error urllib3.exceptions.*"
        }
        Table::BlockerMember(Files) => {
            "read_text read_bytes write_text write_bytes iterdir rglob mkdir rmdir unlink is_file is_dir"
        }
        Table::BlockerMember(Database) => "cursor executemany executescript fetchone fetchmany fetchall",
        Table::Blocker(_) | Table::BlockerMember(_) | Table::ClassWords | Table::Receiver | Table::Events | Table::OpensPath | Table::ConstantWord | Table::ToldSpelling | Table::ToldCaller | Table::PrivateAccess | Table::LengthMembers => "",
        Table::GeneralClasses => "Decimal Fraction OrderedDict",
        Table::Output => "print pprint.pprint sys.stdout.write sys.stderr.write logging.basicConfig",
        Table::Builtins => include_str!("builtins.txt"),
        Table::ReadsOwnScope => "locals vars dir builtins.locals builtins.vars",
        Table::ReadsFileScope => "globals builtins.globals sys.modules",
        Table::ReadsAnyScope => {
            "eval exec builtins.eval builtins.exec sys._getframe inspect.currentframe inspect.stack
            inspect.getargvalues"
        }
        Table::MemberByName => "getattr hasattr setattr delattr inspect.getattr_static",
        Table::MemberLater => "operator.attrgetter operator.methodcaller",
        Table::OwnMembers => "__dict__ __getattribute__",
        Table::FrameVariables => "f_locals",
        Table::Splitters => "split splitlines",
        Table::ListsMembers => "dir vars inspect.getmembers",
        Table::Introspection => {
            "__name__ __qualname__ __dict__ __code__ __annotations__ __kwdefaults__ __getattribute__"
        }
        Table::ImportsByName => {
            "__import__ importlib.import_module importlib.util.module_from_spec imp.load_source imp.load_module
            sys.modules runpy.run_path runpy.run_module"
        }
        Table::PlainCallers => {
            "map filter sorted min max iter callable isinstance issubclass super functools.reduce functools.cmp_to_key
            itertools.* re.sub re.subn heapq.* collections.defaultdict importlib.reload doctest.* typing.cast"
        }
        Table::Forwarders => "assertRaises* assertWarns* raises",
        Table::PlainDecorators => {
            "staticmethod classmethod property abc.abstractmethod abc.abstractproperty functools.lru_cache
            functools.cache functools.cached_property functools.total_ordering contextlib.contextmanager
            contextlib.asynccontextmanager dataclasses.dataclass typing.overload typing.final typing.override"
        }
        Table::PlainBases => {
            "object abc.ABC abc.ABCMeta typing.Generic Exception BaseException ValueError TypeError KeyError LookupError
            RuntimeError OSError IOError dict list set tuple str int float collections.OrderedDict
            ArithmeticError AssertionError IndexError NotImplementedError OverflowError Warning UserWarning
            DeprecationWarning datetime.tzinfo frozenset collections.defaultdict collections.deque
            collections.abc.Mutable* collections.abc.Mapping collections.abc.Sequence collections.abc.Set
            collections.abc.Iter*"
        }
        Table::EmptyBases => "object ABC Generic",
        Table::CommonMembers => include_str!("common_members.txt"),
        Table::ProtocolMembers => {
            "read readline readlines readinto readable write writelines writable flush close closed seek seekable tell
            fileno isatty keys items get send throw next sort conjugate find_spec find_module load_module create_module
            exec_module filter format emit getvalue recv sendall makefile tb_frame as_integer_ratio"
        }
        Table::Mutators => {
            "append appendleft extend insert remove pop popleft popitem clear add discard update setdefault sort
            reverse"
        }
        Table::Adders => "append appendleft add insert",
        Table::SameElements => "sorted reversed list tuple set frozenset iter",
        Table::Length => "len",
        Table::Enumerate => "enumerate",
        Table::Zip => "zip itertools.zip_longest",
        Table::Range => "range xrange",
        Table::Round => "round",
        Table::Constructor => "__init__",
        Table::IndirectlyCalled => "__call__ __new__ __init_subclass__ __post_init__ __prepare__",
        Table::Super => "super",
        Table::ClassOf => "type __class__",
        Table::AlwaysThere => {
            "time.time time.sleep time.monotonic time.perf_counter datetime.datetime.now datetime.date.today random.random
            random.randint random.randrange random.choice random.shuffle random.sample random.uniform uuid.uuid4
            sqlite3.connect subprocess.run os.getenv requests.get requests.post"
        }
        Table::AlwaysTrue => "True 1",
        Table::PlainGuards => {
            "open io.open codecs.open os.fdopen os.scandir gzip.open bz2.open lzma.open io.StringIO io.BytesIO
            zipfile.ZipFile tarfile.open tempfile.* threading.Lock threading.RLock threading.Condition asyncio.Lock
            contextlib.closing contextlib.redirect_* decimal.localcontext warnings.catch_warnings sqlite3.connect
            socket.socket subprocess.Popen urllib.request.urlopen smtplib.SMTP requests.Session"
        }
        Table::EagerConsumers => {
            "sum any all min max sorted list tuple set frozenset dict bytes bytearray next join extend reduce
            writelines Counter OrderedDict"
        }
        Table::EagerCallers => "sorted sort min max reduce sub subn key repl",
        Table::LazyWrappers => "map filter zip enumerate",
        Table::Lifetimes => {
            "open io.open codecs.open os.fdopen tempfile.Temporary* tempfile.NamedTemporaryFile socket.socket mmap.mmap ctypes.*"
        }
        Table::Watchers => "weakref.* id fileno",
        Table::OnClass => "__init_subclass__ __class_getitem__",
        Table::Destructor => "__del__",
        Table::CountsFrames => "stacklevel f_back tb_next tb_frame print_stack extract_stack format_stack getrefcount",
        Table::LogCalls => "debug info warn warning error exception critical log",
        Table::CallerFields => "funcName",
        Table::QualifiedName => "__qualname__",
        Table::Signals => "StopIteration StopAsyncIteration RuntimeError",
        Table::ClosingSignals => "GeneratorExit BaseException",
        Table::Compilers => "numba.* cython.* torch.jit.* triton.* taichi.* types.coroutine asyncio.coroutine",
        Table::Signatures => {
            "signature getargspec getfullargspec getcallargs co_argcount co_varnames __defaults__ __kwdefaults__"
        }
        Table::Accessors => "property abc.abstractproperty functools.cached_property",
        Table::Equality => "__eq__",
        Table::Inequality => "__ne__",
        Table::TestNames => "test* Test* setUp* tearDown* setup* teardown* pytest_* load_tests runTest",
        Table::Allocator => "__new__",
        Table::Slots => "__slots__",
        Table::TypeTests => "isinstance",
        Table::Conjunction => "and",
        Table::Operators => {
            "__eq__ __ne__ __lt__ __le__ __gt__ __ge__ __cmp__ __add__ __sub__ __iadd__ __isub__ __and__ __or__"
        }
        Table::PlainMakers => {
            "str bytes bytearray int float complex bool list dict set frozenset tuple object range len open sorted zip
            map enumerate chr ord repr property staticmethod classmethod __import__ importlib.import_module re.* os.*
            decimal.Decimal fractions.Fraction datetime.* time.* math.* io.* pathlib.* struct.* socket.* subprocess.*
            collections.OrderedDict collections.defaultdict collections.deque collections.Counter itertools.count
            argparse.ArgumentParser logging.getLogger threading.Lock threading.RLock threading.Event queue.Queue
            dataclasses.field urllib.parse.* tempfile.* hashlib.* str.maketrans dict.fromkeys parse_args"
        }
        Table::Copiers => "copy.copy copy.deepcopy copy.replace dataclasses.replace",
        Table::Replacers => "replace _replace",
        Table::Getters => "get pop popleft setdefault next min max choice",
        Table::Views => "keys values items copy",
        Table::Properties => "property abc.abstractproperty functools.cached_property",
        Table::StoringDecorators => "functools.cached_property",
        Table::Fallback => "__getattr__",
        Table::Interceptors => "__setattr__ __delattr__ __getattribute__",
        Table::NameHooks => "__set_name__",
        Table::SavingHooks => "__getstate__ __setstate__ __reduce__ __reduce_ex__ __getnewargs__",
        Table::Serialisers => {
            "pickle.dump* pickle.load* pickle.Pickler pickle.Unpickler cPickle.dump* cPickle.load* six.moves.cPickle.*
            shelve.open dill.* cloudpickle.* jsonpickle.* joblib.dump joblib.load yaml.dump* yaml.unsafe_load*"
        }
        Table::Records => "dataclasses.dataclass typing.NamedTuple",
        Table::RecordListers => "dataclasses.asdict dataclasses.fields typing.get_type_hints",
        Table::RecordMembers => "_asdict _fields _field_defaults __dataclass_fields__ __annotations__",
        Table::RecordMakers => "namedtuple NamedTuple make_dataclass",
        Table::Shows => {
            "str repr ascii format print pprint pformat debug info warn warning error exception critical log"
        }
        Table::Incurious => {
            "copy.* functools.* operator.* collections.* weakref.* typing.* dataclasses.* contextlib.* bisect.* random.*
            threading.* asyncio.* concurrent.* queue.* atexit.* signal.signal re.* os.* math.* datetime.* decimal.*
            logging.debug logging.info logging.warning logging.error logging.exception logging.getLogger warnings.*
            pprint.* timeit.* types.MethodType json.dump json.dumps unittest.mock.* mock.* pytest.*"
        }
        Table::ClassLists => "__subclasses__ __mro__ __bases__ __base__",
        Table::Representation => "__repr__",
        Table::ValueTypes => "Literal Annotated",
        Table::Patchers => "unittest.mock.patch.object mock.patch.object",
        Table::SubclassHooks => "__init_subclass__",
        Table::MemberReaders => "getattr hasattr getattr_static",
        Table::OptionParsers => "parse_args",
        Table::Binders => "functools.partial functools.partialmethod",
        Table::KeywordSpread => "**",
        Table::FieldTables => "vars __dict__",
        Table::DeclarationFiles => "pyi",
        Table::PerFunction | Table::GlobalObject | Table::Prototype | Table::ReadsParameterNames | Table::CallsIndirectly => "",
    }
}
