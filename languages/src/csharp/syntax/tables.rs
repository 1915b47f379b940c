//! The names that mean something to C#, to .NET and to its best-known packages. They are given without namespaces.

use std::sync::LazyLock;

use refactor_schemas::code::BlockerKind::{Clock, Database, Environment, Files, Network, Process, Randomness};

use crate::syntax::Table;

pub const KEYWORDS: &str = "abstract as base bool break byte case catch char checked class const continue decimal
    default delegate do double else enum event explicit extern false finally fixed float for foreach goto if implicit in
    int interface internal is lock long namespace new null object operator out override params private protected public
    readonly ref return sbyte sealed short sizeof stackalloc static string struct switch this throw true try typeof uint
    ulong unchecked unsafe ushort using virtual void volatile while __arglist __makeref __reftype __refvalue";

/// Words that are names in some places and keywords in others.
pub const CONTEXTUAL: &str = "_ and async await dynamic nameof nint not nuint or var when yield";

/// The longest first, where one is the start of another.
const NAMESPACES: &str = "System.Collections.Generic System.Configuration System.Data.Entity System.Data.Common
    System.Data.Linq System.Data.Odbc System.Data.OleDb System.Data.OracleClient System.Data.SqlClient System.Data.SQLite
    System.Data System.Diagnostics System.DirectoryServices System.Globalization System.IO.Compression System.IO
    System.Linq System.Messaging System.Net.Http System.Net.Mail System.Net.Sockets System.Net
    System.Security.Cryptography System.Security.Principal System.ServiceModel System.Threading.Tasks System.Threading
    System.Timers System.Transactions System.Web.Configuration System.Web.Hosting System.Web.Security System.Web
    System.Windows.Forms System.Xml.Linq System Microsoft.Data.SqlClient Microsoft.Data.Sqlite
    Microsoft.EntityFrameworkCore Microsoft.Win32 MySql.Data.MySqlClient Npgsql";

pub fn unqualified(name: &str) -> &str {
    let name = name.trim_start_matches("global::");
    let rest = |namespace| name.strip_prefix(namespace)?.strip_prefix('.');
    static SPLIT: LazyLock<Vec<&str>> = LazyLock::new(|| NAMESPACES.split_ascii_whitespace().collect());
    SPLIT.iter().copied().find_map(rest).unwrap_or(name)
}

pub fn table(table: Table) -> &'static str {
    match table {
        Table::Blocker(Clock) => {
            "DateTime.Now DateTime.UtcNow DateTime.Today DateTimeOffset.Now DateTimeOffset.UtcNow Stopwatch.new
            Stopwatch.StartNew Stopwatch.GetTimestamp Environment.TickCount Environment.TickCount64 Thread.Sleep
            Task.Delay TimeProvider.System Timer.new"
        }
        Table::Blocker(Randomness) => {
            "Random.new Random.Shared Guid.NewGuid RandomNumberGenerator.* RNGCryptoServiceProvider.new
            Path.GetRandomFileName Membership.GeneratePassword"
        }
        Table::Blocker(Environment) => {
            "Environment.Get* Environment.Set* Environment.Expand* Environment.MachineName Environment.User*
            Environment.CurrentDirectory Environment.CommandLine Environment.OSVersion Environment.ProcessorCount
            Environment.SystemDirectory Environment.Is64Bit* ConfigurationManager.* WebConfigurationManager.*
            ConfigurationSettings.* Settings.Default Properties.Settings.Default HttpContext.Current HttpRuntime.*
            HostingEnvironment.* OperationContext.Current FormsAuthentication.* AppDomain.CurrentDomain
            AppContext.BaseDirectory Console.Read* Console.In Registry.* Thread.CurrentPrincipal
            WindowsIdentity.GetCurrent CultureInfo.Current* TimeZoneInfo.Local TimeZone.CurrentTimeZone Dns.GetHostName
            MessageBox.Show Request Response Session User.Identity User.IsInRole HttpContext.Request
            HttpContext.Response HttpContext.Session HttpContext.User"
        }
        Table::Blocker(Files) => {
            "File.* Directory.* FileStream.new FileInfo.new DirectoryInfo.new DriveInfo.new FileSystemWatcher.new
            Path.GetTemp* ZipFile.* EventLog.*"
        }
        Table::Blocker(Network) => {
            "HttpClient.new WebClient.new SmtpClient.new WebRequest.Create* HttpWebRequest.Create* FtpWebRequest.Create
            TcpClient.new TcpListener.new UdpClient.new Socket.new HttpListener.new Dns.* Ping.new RestClient.new
            ChannelFactory.new MessageQueue.* DirectoryEntry.new DirectorySearcher.new"
        }
        Table::Blocker(Database) => {
            "SqlConnection.new SqlDataAdapter.new SqlBulkCopy.new OleDbConnection.new OleDbDataAdapter.new
            OdbcConnection.new OdbcDataAdapter.new OracleConnection.new MySqlConnection.new NpgsqlConnection.new
            SQLiteConnection.new SqliteConnection.new SqlCeConnection.new DbProviderFactories.GetFactory
            DatabaseFactory.CreateDatabase TransactionScope.new DbContext.new IdentityDbContext.new ObjectContext.new
            DataContext.new MongoClient.new ConnectionMultiplexer.Connect Membership.* Roles.*"
        }
        Table::Blocker(Process) => {
            "Process.new Process.Start Process.Get* Environment.Exit Environment.FailFast Application.Exit Thread.new
            ThreadPool.QueueUserWorkItem BackgroundWorker.new"
        }
        Table::Harmless => "Random.new(_)",
        Table::OpensPath => {
            "StreamReader.new StreamWriter.new XDocument.Load XElement.Load XmlReader.Create XmlWriter.Create
            XmlTextReader.new XmlTextWriter.new XPathDocument.new"
        }
        Table::BlockerMember(Database) => {
            "ExecuteNonQuery* ExecuteReader* ExecuteScalar* ExecuteXmlReader* ExecuteDataSet SaveChanges* SubmitChanges
            ExecuteSql* SqlQuery FromSql* BeginTransaction*"
        }
        Table::BlockerMember(Network) => "DownloadString* DownloadData* UploadString* UploadValues* GetResponseStream",
        Table::BlockerMember(Environment) => "MapPath",
        Table::Output => "Console.Write Console.WriteLine Console.Error.Write Console.Error.WriteLine",
        Table::ClassWords => "class struct interface enum record",
        Table::ConstantWord => "const",
        Table::ToldSpelling => "CallerArgumentExpression ThrowIf*",
        Table::ToldCaller => "CallerMemberName",
        Table::CountsFrames => "GetCurrentMethod StackFrame StackTrace",
        Table::ListsMembers => "GetFields GetMembers",
        Table::PrivateAccess => "NonPublic Static",
        Table::ProtocolMembers => "Equals Finalize GetHashCode GetType MemberwiseClone ReferenceEquals ToString",
        Table::GeneralClasses => "ArrayList DateTime Dictionary HashSet Hashtable List TimeSpan",
        Table::Events => "EventArgs",
        Table::LengthMembers => "Count Length",
        Table::Receiver => "this",
        Table::Super => "base",
        Table::Mutators => {
            "Add AddRange AddOrUpdate Append AppendLine Clear Dequeue Enqueue GetOrAdd Insert InsertRange Pop Push Remove
            RemoveAll RemoveAt RemoveRange Reverse Sort TryAdd TryRemove"
        }
        Table::Adders => "Add Enqueue Push",
        Table::Round => "Math.Round decimal.Round Decimal.Round",
        Table::AlwaysTrue => "true",
        Table::Conjunction => "&&",
        Table::CommonMembers => {
            "Add Clear Contains Count Dispose Equals GetHashCode GetType Key Length Name Remove ToString Value"
        }
        Table::PlainBases | Table::EmptyBases => "object Object",
        // The compiler answers what the other tables are for.
        _ => "",
    }
}
